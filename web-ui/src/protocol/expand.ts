// The transform ops, rewrites and folds inside a step, which the server finds by replaying it.

import type { Request, TraceRef } from "./common";
import type { StepStatus, Trace } from "./state";

export interface OpTally {
  op: string;
  count: number;
}

export interface InnerStep {
  /** As in `7.3`. */
  step: string;
  /** The transform op, the pattern, `fold`, or some words in parentheses. */
  pass: string;
  kind: "transform" | "pattern" | "fold" | "driver" | "own" | "rest";
  status: StepStatus;
  /** The one that was rewritten, or the name of all ops in a transform op's first operand. */
  op: string | null;
  /** In the user's file: that of the transform op, or the one that the rewritten op stems from. */
  line: number | null;
  function: string | null;
  replaced: OpTally[];
  made: OpTally[];
  /** Also given if the pass has gone on. */
  failure?: string;
  hasInner: boolean;
}

/** Inner steps that follow one another, and whose IR is loaded together. */
export interface InnerWindow {
  /** The number of the first among its parent's, from 1. */
  first: number;
  /** It has a step for each row. Before those, it may have one for all earlier inner steps. */
  trace: Trace;
  rows: InnerStep[];
}

export interface Expansion {
  /** Of the steps directly inside. */
  count: number;
  notes: string[];
  /** Null if there are no steps. */
  window: InnerWindow | null;
}

/** Steps with one name and function. Folds also have one op. */
export interface InnerGroup {
  pass: string;
  op: string | null;
  function: string | null;
  count: number;
  first: string;
}

export interface InnerStepList {
  /** The largest few of `groupCount`. */
  groups: InnerGroup[];
  groupCount: number;
  notes: string[];
  /** Those that were asked for, of `count`. */
  rows: InnerStep[];
  count: number;
}

/** `trace` is the outermost one, and `parent` is a number such as `7` or `7.3`. */
export interface ParentRef extends TraceRef {
  parent: string;
}

export interface ExpandRequests {
  /** Gives the window that has the inner step `at`, or else the last. */
  expand: Request<ParentRef & { at: number }, Expansion>;
  /** `group` is an index into the groups, or null for all steps. `first` counts from 0. */
  innerSteps: Request<
    ParentRef & { group: number | null; first: number; count: number },
    InnerStepList
  >;
}
