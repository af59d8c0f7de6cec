// The one interface between the page and the server. The other side is server/viewer/.
// Both ship in one build, so none of this is a public contract. Lines start at 1, rows at 0.

/** A message of MLIR's, or of ours. */
export interface Problem {
  severity: "error" | "warning" | "remark";
  message: string;
  /** Absent when the message has no place in the user's file. */
  line?: number;
  column?: number;
}

/** `crashed` also covers a pass that ran out of time or memory. */
export type StepStatus = "pending" | "changed" | "unchanged" | "failed" | "crashed";

export interface OpCounts {
  /** In the IR after the step. */
  ops: number;
  added: number;
  removed: number;
  changed: number;
  moved: number;
}

/** One leaf pass. The figures are 0 until it has succeeded. */
export interface Step extends OpCounts {
  pass: string;
  options: string;
  /** Where it is nested below the top module, as in `gpu.module/spirv.module`; or empty. */
  anchor: string;
  /** An index into the trace's entries; or -1 in a log, which has none. */
  entry: number;
  status: StepStatus;
  /** 0 unless the trace is live. */
  milliseconds: number;
  /** It has crashed or was stopped, so its input is shown in place of a result. */
  leftNoIR: boolean;
  /** It has tried what a file's pipeline may not do. */
  wasRefused: boolean;
  /** How much of it was taken from the trace before, whose time it then has. */
  reused: "none" | "functions" | "all";
  /** What the pass printed. */
  output: string;
  problems: Problem[];
  /** The line of its input on which a conversion gave up. */
  illegalLine?: number;
}

/** A pass or a registered pipeline, as the pipeline names it. One that is off has no steps. */
export interface PipelineEntry {
  name: string;
  isOff: boolean;
}

/**
 * Only a live trace has patterns and exact links. The user's own tool has run that of the second
 * kind, and the third is only the text of a file that has never parsed. A large log has no figures,
 * and an op's history covers only the steps nearby.
 */
export type TraceKind = "live" | "tool" | "text" | "log" | "large log";

/** Requests number the steps from 1; step 0 is the input. Steps after a failure stay pending. */
export interface Trace {
  id: number;
  kind: TraceKind;
  inputOps: number;
  entries: PipelineEntry[];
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
  /** How to have the tool that the RUN line names; or empty. */
  hint: string;
  /** Whether its entries have been edited since it came from that source. */
  isRearranged: boolean;
  runLines: { line: number; pipeline: string }[];
  /** While true, the first pending step is the one that is running. */
  busy: boolean;
  pipelineError: PipelineError | null;
  /** Why the file cannot be traced as it is now. */
  problems: Problem[];
  /** Unless it is of the text, it is outdated if there is a pipeline error or a problem. */
  trace: Trace | null;
  /** Whether `reveal` works. */
  hasEditor: boolean;
  /** Where the editor's cursor last went. `move` counts those times. A command gives a view. */
  cursor: { line: number; move: number; view: "diff" | "dataflow" | null } | null;
}

export type PipelineEdit =
  | { action: "insert"; index: number; passes: string }
  | { action: "remove" | "switch"; index: number }
  | { action: "move"; index: number; to: number }
  | { action: "undo" };

export interface Completion {
  label: string;
  detail: string;
  /** Markdown. */
  documentation: string;
}

export interface Offer {
  /** As it would be typed. */
  passes: string;
  summary: string;
  /** The ops that each dialect would gain or lose. */
  effect: Record<string, number>;
}

export interface StepStatistics extends OpCounts {
  dialects: Record<string, number>;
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

/** The ids of an occurrence of a value or a block, and of the one that defines it. */
export type NameIds = [own: number, definition: number];

/** A piece of a line. `marked` is true where a changed line differs from its partner. */
export type Span = [text: string, style: TokenStyle, marked: boolean, name?: NameIds];

export type SideName = "before" | "after";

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
  /** Of the longer side, whole. */
  lines: number;
  /** The half-open runs of rows that are not `same`, in order. */
  hunks: [begin: number, end: number][];
}

/** Where an op's ancestors or descendants are in a diffRef. */
export interface RelatedLines extends Record<SideName, number[]> {
  rows: number[];
  /** The line that best stands for it on each side, even without related there. */
  nearest: Partial<Record<SideName, number>>;
  /** The function around it, or empty. */
  function: string;
  /** The row that shows what the anchor does. */
  anchorRow: number | null;
}

/** A line is 0 on a side that the row lacks. */
export type Match = [row: number, before: number, after: number];

export interface ValueFacts {
  name: string;
  /** Empty while it is not known. */
  type: string;
  bounds: [label: string, text: string][];
  uses: number;
}

export interface Op {
  step: number;
  /** In that step's IR. */
  printedLine: number;
  op: string;
  text: string;
  /** In the user's file. */
  line: number | null;
}

export type Certainty = "exact" | "inferred" | "lost";
export type Fate = "kept" | "changed" | "moved" | "erased" | "created";

/** What a step did to an op. An erased one is in the step's input. */
export interface HistoryEntry {
  step: number;
  pass: string;
  fate: Fate;
  link: Certainty;
  patterns: string[];
  op: Op;
  merged: Op[];
}

export interface OpHistory {
  op: Op;
  link: Certainty;
  sourceText: string;
  /** Finds the op again after an edit. */
  mark: string;
  past: HistoryEntry[];
  future: HistoryEntry[];
  /** By step, how many more entries it has. */
  omitted: Record<string, number>;
  /** The first few, at the last step that succeeded. */
  descendants: Op[];
  descendantCount: number;
}

export interface PatternTry {
  name: string;
  op: string;
  applied: boolean;
  reason: string;
}

/** What one step did to an op of its input. */
export interface StepExplanation {
  step: number;
  pass: string;
  op: Op;
  verdict: "notRun" | "noPattern" | "declined" | "rewritten" | "failed" | "unavailable";
  fate: Fate;
  isIllegal: boolean;
  patterns: PatternTry[];
}

export interface FunctionSummary {
  /** Unique within the step. */
  name: string;
  ops: number;
}

export interface GraphNode {
  /** Those on which its first and its last op start. */
  lines?: [first: number, last: number];
  /** Whether it stands for hidden nodes. */
  opens: boolean;
}

export interface GraphParams extends DiffRef {
  side: SideName;
  /** The function to draw; or empty, for the largest. */
  subject: string;
  controlFlow: boolean;
  /** A large function is drawn round these lines; or with none, collapsed. */
  centres: number[];
  /** The ids of the nodes that have been opened, oldest first. */
  opened: string[];
  format: "svg" | "png" | "dot";
}

export interface Graph {
  function: string;
  /** PNG is in base64. */
  drawing: string;
  /** By their ids in the drawing. */
  nodes: Record<string, GraphNode>;
  /** What is not shown, as a sentence; or empty. */
  hidden: string;
  isNeighbourhood: boolean;
  /** False if some edges lack theirs, since MLIR is still reading the function. */
  hasTypes: boolean;
}

/** Requests that name a trace fail once it has been replaced. */
export interface StepRef {
  trace: number;
  step: number;
}

/** A step that failed is compared as the pass left it. */
export interface DiffRef extends StepRef {
  /** An earlier step; or 0, for step 0. */
  base: number;
  /** Empty for all. */
  function: string;
}

/** A line of a step's IR. */
export interface LineRef {
  step: number;
  line: number;
}

/** What is known so far. Asking again gives more. */
export type PartialResult<T> = T & { isComplete: boolean };

interface Request<Params, Result> {
  params: Params;
  result: Result;
}

interface OfTrace {
  trace: number;
}

export interface Requests {
  /** An empty pipeline goes back to the file's own, or to one of its RUN lines. */
  setPipeline: Request<{ pipeline: string; runLine?: number }, null>;
  arrange: Request<OfTrace & { edit: PipelineEdit }, null>;
  /** All that may follow the text, unfiltered. */
  complete: Request<{ before: string }, Completion[]>;
  check: Request<{ pipeline: string }, PipelineError | null>;
  offers: Request<StepRef, PartialResult<{ offers: Offer[] }>>;
  command: Request<OfTrace, string>;

  /** For the input, and for each step that has succeeded so far. */
  census: Request<OfTrace & { function: string }, StepStatistics[]>;
  functions: Request<StepRef, FunctionSummary[]>;
  /** `command` runs it, once the file's name is added. */
  reproducer: Request<StepRef, { text: string; command: string }>;

  diff: Request<DiffRef, Diff>;
  /** At most 1,000 rows at a time. */
  rows: Request<DiffRef & { rows: number[] }, Row[]>;
  locate: Request<DiffRef & { op: LineRef | null; anchor: LineRef | null }, RelatedLines>;
  search: Request<DiffRef & { text: string }, { matches: Match[]; total: number }>;
  /** A piece of a long line, from a byte offset. */
  line: Request<
    DiffRef & { side: SideName; line: number; offset: number },
    { text: string; end: number; size: number }
  >;
  value: Request<StepRef & { name: number }, PartialResult<ValueFacts>>;
  /** Null if there is no such function. */
  graph: Request<GraphParams, Graph | null>;
  /** Waits a moment for the types of a function's graphs. */
  types: Request<StepRef & { function: string }, PartialResult<object>>;

  /** The mark of an earlier answer, unless it is empty, counts for more than the line. */
  follow: Request<OfTrace & { op: LineRef; mark: string }, OpHistory>;
  /** Runs the steps again, for the patterns that declined. */
  patterns: Request<OfTrace & { op: LineRef; first: number; last: number }, StepExplanation[]>;
  opOfSource: Request<OfTrace & { line: number }, Op | null>;
  /** Shows a line of the file in the editor. */
  reveal: Request<{ line: number }, null>;
}

export interface Events {
  /** Sent on connecting, and after every change. */
  state: State;
}
