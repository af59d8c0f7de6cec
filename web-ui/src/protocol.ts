// The one interface between the page and the server. The other side is server/viewer/.
// Both ship in one build, so none of this is a public contract.

/** A message of MLIR's, or of ours. Lines and columns start at 1. */
export interface Problem {
  severity: "error" | "warning" | "remark";
  message: string;
  /** Absent when the message has no place in the user's file. */
  line?: number;
  column?: number;
}

/** `crashed` also covers a pass that ran out of time or memory. */
export type StepStatus = "pending" | "changed" | "unchanged" | "failed" | "crashed";

/** One leaf pass. The figures are 0 until it has succeeded. */
export interface Step {
  pass: string;
  options: string;
  /** Where it is nested below the top module, as in `gpu.module/spirv.module`; or empty. */
  anchor: string;
  status: StepStatus;
  milliseconds: number;
  /** How much of it was taken from the trace before, whose time it then has. */
  reused: "none" | "functions" | "all";
  /** Ops in the IR after the step. */
  ops: number;
  added: number;
  removed: number;
  changed: number;
  moved: number;
  /** What the pass printed. */
  output: string;
  problems: Problem[];
}

/** Requests number the steps from 1; step 0 is the input. Steps after a failure stay pending. */
export interface Trace {
  id: number;
  inputOps: number;
  steps: Step[];
}

/** `begin` and `end` count UTF-16 units of the pipeline's text. */
export interface PipelineError {
  message: string;
  begin: number;
  end: number;
}

export interface State {
  /** The file's name, for display. */
  name: string;
  pipeline: string;
  pipelineSource: "user" | "RUN line" | "reproducer" | "none";
  /** While true, the first pending step is the one that is running. */
  busy: boolean;
  pipelineError: PipelineError | null;
  /** Why the file cannot be traced as it is now. */
  problems: Problem[];
  /** The newest trace that got past parsing: outdated if there is a pipeline error or a problem. */
  trace: Trace | null;
}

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
  | "elided";

/** A piece of a line. `marked` is true where a changed line differs from its partner. */
export type Span = [text: string, style: TokenStyle, marked: boolean];

export interface Side {
  line: number;
  spans: Span[];
}

/** A moved line has two rows: one with only `before`, and one with only `after`. */
export interface Row {
  kind: "same" | "added" | "removed" | "changed" | "moved";
  before: Side | null;
  after: Side | null;
}

export interface Diff {
  rows: number;
  /** The half-open runs of rows that are not `same`, in order. */
  hunks: [begin: number, end: number][];
}

export interface FunctionSummary {
  /** Unique within the step. */
  name: string;
  ops: number;
}

export interface Graph {
  /** Drawn by Graphviz. Nodes have the class `op`, `constant`, `argument`, `block` or `outside`. */
  svg: string;
  /** A function too large to read at once is cut into pages. */
  pages: number;
  /** What is not shown, as a sentence; or empty. */
  hidden: string;
}

/** Names the IR after a step. Requests fail once that trace has been replaced. */
export interface StepRef {
  trace: number;
  step: number;
}

export interface Requests {
  /** An empty pipeline goes back to the file's own. */
  setPipeline: { params: { pipeline: string }; result: null };
  /** Compares a step with the one before it. Step 0 is compared with itself. */
  diff: { params: StepRef; result: Diff };
  /** At most 1,000 rows at a time. */
  rows: { params: StepRef & { begin: number; end: number }; result: Row[] };
  functions: { params: StepRef; result: FunctionSummary[] };
  /** Pages start at 1. */
  graph: {
    params: StepRef & { function: string; controlFlow: boolean; page: number };
    result: Graph;
  };
}

export interface Events {
  /** Sent on connecting, and after every change. */
  state: State;
}
