// The rows of a diff.

import type { DiffRef, LineRef, PartialResult, Request, SideName } from "./common";
import type { SourceLine } from "./source";

export type TokenStyle =
  | "plain"
  | "op"
  | "value"
  | "block"
  | "symbol"
  | "type"
  | "attribute"
  | "string"
  | "number"
  | "comment"
  | "elided"
  | "hint";

/**
 * The ids of an occurrence of a value, a block or an alias, and of the one that defines it. The
 * result is the 1 of `%x#1`, and null for the definition of all of `%x`.
 */
export type NameIds = [own: number, definition: number, result: number | null];

/** A piece of a line. `marked` is true where a changed line differs from its partner. */
export type Span =
  | [text: string, style: TokenStyle, marked: boolean]
  | [text: string, style: TokenStyle, marked: boolean, name: NameIds];

export interface Side {
  line: number;
  startsOp: boolean;
  spans: Span[];
}

/**
 * A moved line has two rows: one with only `before`, and one with only `after`. A removed op that
 * is `replaced` shares its row with the first that was made from it.
 */
export interface Row {
  kind: "same" | "added" | "removed" | "changed" | "moved" | "replaced";
  before: Side | null;
  after: Side | null;
}

export interface Diff {
  rows: number;
  /** The line count of the longer side, without any filter. */
  lines: number;
  /** The half-open runs of rows that are not `same`, in order. */
  hunks: [begin: number, end: number][];
}

/** Where an op's ancestors or descendants are in a diff, or the ops of a line of source. */
export interface RelatedLines extends Record<SideName, number[]> {
  rows: number[];
  /** The line that best stands for it on each side, even if it has no relatives there. */
  nearest: Partial<Record<SideName, number>>;
  /** The function around it, or empty. */
  function: string;
  /** The row that corresponds to the request's `anchor`. */
  anchorRow: number | null;
}

export interface Match {
  /** Among the matching rows. */
  index: number;
  row: number;
  /** Null if the line is no part of an op. */
  op: LineRef | null;
}

export interface ValueFacts {
  /** As the diff shows it. */
  name: string;
  printedName: string;
  /** Empty while it is not known. */
  type: string;
  bounds: [label: string, text: string][];
  uses: number;
}

export interface AliasFacts {
  /** The line that defines it, and those of the aliases in its value. */
  definitions: string[];
  /** The ops and aliases that use it, by name. */
  users: [name: string, count: number][];
}

type NameRef = DiffRef & { side: SideName; name: number };

export interface DiffRequests {
  diff: Request<DiffRef, Diff>;
  /** At most 1,000 rows at a time. */
  rows: Request<DiffRef & { rows: number[] }, Row[]>;
  /** Without an `op`, it finds the ops of `source`. */
  locate: Request<
    DiffRef & { op: LineRef | null; source: SourceLine | null; anchor: LineRef | null },
    RelatedLines
  >;
  /** Finds the first matching row at or after `from`, and goes `skip` matches on, or back. It wraps. */
  search: Request<
    DiffRef & { text: string; from: number; skip: number },
    { total: number; match: Match | null }
  >;
  /** The number of matching lines after each step, by its number, such as `7` or `7.3`. */
  searchSteps: Request<
    Omit<DiffRef, "base" | "step"> & { text: string },
    PartialResult & { counts: Record<string, number> }
  >;
  /** A piece of a long line, from a byte offset. */
  line: Request<
    DiffRef & { side: SideName; line: number; offset: number },
    { text: string; end: number; size: number }
  >;
  value: Request<NameRef & { result: number }, PartialResult & ValueFacts>;
  alias: Request<NameRef, AliasFacts>;
}
