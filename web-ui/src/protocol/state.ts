// The state that the server pushes to the page, and the requests that change what it shows.

import type { Request } from "./common";
import type { PipelineError } from "./pipeline";

/** A diagnostic, from MLIR or from the server. */
export interface Problem {
  severity: "error" | "warning" | "remark";
  message: string;
  /** Absent when the message has no place in the user's file. */
  line?: number;
  column?: number;
}

/**
 * `unknown` has ended, but a log does not show whether it changed anything. `crashed` also covers
 * a pass that was stopped at a `limit`.
 */
export type StepStatus = "pending" | "changed" | "unchanged" | "unknown" | "failed" | "crashed";

export interface OpCounts {
  /** In the IR after the step. */
  ops: number;
  added: number;
  removed: number;
  changed: number;
  moved: number;
}

/** The input, or one leaf pass. The counts are 0 until it has succeeded. */
/** An op with its location. The file is null for the one that is traced. */
export interface CrashOp {
  op: string | null;
  file: string | null;
  line: number | null;
}

/** Where a pass was when it crashed or was stopped. The op is the pattern's. */
export interface Crash extends CrashOp {
  chunk: number | null;
  innerPass: string | null;
  function: string | null;
  /** Or "fold", or else the name of the transform op. */
  pattern: string | null;
  transform: CrashOp | null;
  lastTouched: CrashOp | null;
  stack: string[];
}

export interface Step extends OpCounts {
  pass: string;
  options: string;
  /** Where it is nested below the top module, as in `gpu.module/spirv.module`; or empty. */
  anchor: string;
  /** An index into the trace's entries. It is -1 for the input, and in a log. */
  entry: number;
  status: StepStatus;
  /** What it has used too much of, if we have stopped it. */
  limit?: "time" | "memory" | "output";
  /** The log does not show just what it did, so its counts mean nothing. A problem says why. */
  isPartlyKnown: boolean;
  /** 0 without `hasTimes`. */
  milliseconds: number;
  /** It has crashed or was stopped, so its input is shown in place of a result. */
  leftNoIR: boolean;
  /** The sandbox has stopped it from doing what a file's pipeline may not. */
  wasRefused: boolean;
  /** How much of it was taken from the previous trace. It then has the time of that run. */
  reused: "none" | "functions" | "all";
  /** What the pass printed. */
  output: string;
  problems: Problem[];
  /** Those that it has failed on while others go on, from 1. */
  failedChunks?: number[];
  /** It has failed only as the file's `expected-error` comments say. */
  failedAsExpected?: true;
  /** For the first chunk on which it has crashed, and for any others. */
  crash?: Crash;
  otherCrashes?: Crash[];
  /** The line of its input on which a conversion gave up. */
  illegalLine?: number;
  /** The passes that it ran, as a trace with an id of its own. Without `holdsAllIR` it has no IR. */
  inner?: Trace;
}

/** Tells an entry from the others for as long as it is in the pipeline. */
export interface EntryId {
  name: string;
  /** At first, it counts the entries of that name from 1. */
  ordinal: number;
}

/** A pass or a registered pipeline, as the pipeline names it. One that is off has no steps. */
export interface PipelineEntry extends EntryId {
  isOff: boolean;
}

/** What the source of a trace can tell and do. */
export interface Capabilities {
  /** The input is the user's file, and its pipeline can be changed. A log has none. */
  hasPipeline: boolean;
  hasTimes: boolean;
  hasPatterns: boolean;
  /** A step can be run again, as for a reproducer. */
  canReplay: boolean;
  /** If not, steps have no op counts, and an op's history covers only the steps nearby. */
  holdsAllIR: boolean;
  /** If not, the file has never parsed. It is shown as it is written, and no pass has run. */
  isParsed: boolean;
}

/** Steps after a failure stay pending. */
export interface Trace {
  id: number;
  capabilities: Capabilities;
  entries: PipelineEntry[];
  /** It starts with so many steps of the trace around it, which `steps` leaves out. */
  outerSteps: number;
  steps: Step[];
}

/** Where the editor's cursor is. */
export interface Cursor {
  line: number;
  /** Counts the moves. */
  move: number;
  /** The view to switch to, if a command of the editor has asked for one. */
  view: "diff" | "dataflow" | null;
}

/** What the user has asked the server for. An editor keeps it while documents and servers change. */
export interface Choices {
  /** As it was typed. If it is empty, the file's own is run, or that of `runLine`. */
  pipeline: string;
  runLine: number | null;
  /** The pipelines of the RUN lines that `runLine` counts in, by which it is found after edits. */
  runLines?: string[];
  /** What edits of the steps have made of it, with the entries that are `off` still in it. */
  edited: { pipeline: string; off: number[]; isConfined: boolean } | null;
  entries?: EntryId[];
  /** From 0. */
  chunk: number | null;
  compilation: number;
}

export interface State {
  /** The file's name, for display. */
  name: string;
  pipeline: string;
  pipelineSource: "user" | "RUN line" | "reproducer" | "none";
  /** The name of the user's own `*-opt`, which then reads the file and runs the passes; or empty. */
  tool: string;
  /** What the user should know of how the pipeline is read and run. */
  notes: string[];
  /** Whether `editPipeline` has changed the pipeline since it came from that source. */
  isPipelineEdited: boolean;
  runLines: { line: number; pipeline: string; isRefused: boolean }[];
  /** The one of those that the pipeline is, unless it is edited. */
  runLine: number | null;
  /** Whether there is a change of the pipeline to undo. */
  canUndo: boolean;
  /** Empty unless the input is a log. The count of steps is without the input. */
  compilations: { name: string; steps: number }[];
  /** The one that `trace` is of, from 1. */
  compilation: number;
  /** As the pipeline splits the file, or empty. `name` is a chunk's first symbol, or empty. */
  chunks: { line: number; name: string }[];
  /** The one that `trace` is of, from 1. Null for all. */
  chunk: number | null;
  choices: Choices;
  /** While true, the first pending step is the one that is running. */
  busy: boolean;
  pipelineError: PipelineError | null;
  /** Why the file cannot be traced as it is now. */
  problems: Problem[];
  /** If it `isParsed`, a pipeline error or a problem means that it is stale. */
  trace: Trace | null;
  /** Whether `reveal` works. */
  hasEditor: boolean;
  cursor: Cursor | null;
}

export interface StateRequests {
  /** From 1. While a log has fewer, its last one is shown. */
  setCompilation: Request<{ compilation: number }, null>;
  /** As `State.chunk`. While one is shown, `cursor` changes to that of its line. */
  setChunk: Request<{ chunk: number | null }, null>;
  /** Shows a line of the file in the editor. */
  reveal: Request<{ line: number }, null>;

  // These are sent by the editor's extension, not by the page.
  cursor: Request<{ line: number; view?: Cursor["view"] }, null>;
  restore: Request<{ choices: Choices }, null>;
}

export interface Events {
  /** The first has all fields. Later ones have `trace` only if it has been replaced. */
  state: Omit<State, "trace"> & { trace?: Trace | null };
  /** Replaces the trace's steps from `first` on with these, which have just ended. */
  steps: { first: number; steps: Step[] };
  /** Sent in place of `state` if only the cursor has moved. */
  cursor: Cursor;
}

export type ServerEvent = { [E in keyof Events]: { event: E; data: Events[E] } }[keyof Events];
