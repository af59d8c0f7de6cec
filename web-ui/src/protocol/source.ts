// The files that the ops' locations name, such as a kernel in Python.

import type { DiffRef, LineRef, Request } from "./common";

/** A file is named as in the locations. */
export interface SourceLine {
  file: string;
  line: number;
}

export interface SourceFile {
  name: string;
  /** `outside` is in none of the folders that may be read without asking. */
  access: "inside" | "outside" | "missing";
}

export interface SourceUse {
  /** The best to show come first. There may be more, up to `fileCount`. */
  files: SourceFile[];
  fileCount: number;
  /** The one that the rest is about: that of the request, unless the op has no place in it. */
  file: string;
  /** The ops of each line, on both sides of the diff. */
  counts: [line: number, ops: [before: number, after: number]][];
  /** The lines of the request's op. */
  selected: number[];
}

/** An op of the diff must have a location in the file. */
interface SourceRef extends DiffRef {
  file: string;
  /** The paths outside that the user has agreed to. */
  allowed: string[];
}

export interface SourceRequests {
  /** Null if no op of the diff has a location in a file. */
  source: Request<DiffRef & { file: string; op: LineRef | null }, SourceUse | null>;
  /** There are no lines if the path must be allowed first. */
  sourceText: Request<SourceRef, { path: string; lines: string[] | null }>;
  /** Shows the line in the editor. */
  openSource: Request<SourceRef & { line: number }, null>;
}
