// The schema of all that the page and server/viewer/ say to each other. The browser tests check
// the real messages against it. Both sides ship in one build, so it is not a public contract.
// Lines start at 1, and rows at 0. Step 0 is the input.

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
 * a pass that ran out of time or memory.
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
export interface Step extends OpCounts {
  pass: string;
  options: string;
  /** Where it is nested below the top module, as in `gpu.module/spirv.module`; or empty. */
  anchor: string;
  /** An index into the trace's entries. It is -1 for the input, and in a log. */
  entry: number;
  status: StepStatus;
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
  /** The line of its input on which a conversion gave up. */
  illegalLine?: number;
  /** The passes that it ran, as a trace with an id of its own. Without `holdsAllIR` it has no IR. */
  inner?: Trace;
}

/** A pass or a registered pipeline, as the pipeline names it. One that is off has no steps. */
export interface PipelineEntry {
  name: string;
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
  steps: Step[];
}

/** `begin` and `end` count UTF-16 units of the pipeline's text. */
export interface PipelineError {
  message: string;
  begin: number;
  end: number;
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
  /** What edits of the steps have made of it, with the entries that are `off` still in it. */
  edited: { pipeline: string; off: number[]; isConfined: boolean } | null;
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

/** A pass that would change the IR. */
export interface Offer {
  /** As it would be typed. */
  passes: string;
  summary: string;
  /** The ops that each dialect would gain or lose. */
  effect: Record<string, number>;
}

export interface StepStatistics extends OpCounts {
  /** The number of ops, by dialect. */
  dialects: Record<string, number>;
}

/** By step. */
export type Statistics = (StepStatistics | null)[];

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
export type Span =
  | [text: string, style: TokenStyle, marked: boolean]
  | [text: string, style: TokenStyle, marked: boolean, name: NameIds];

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
  /** The line count of the longer side, without any filter. */
  lines: number;
  /** The half-open runs of rows that are not `same`, in order. */
  hunks: [begin: number, end: number][];
}

/** Where an op's ancestors or descendants are in a diff. */
export interface RelatedLines extends Record<SideName, number[]> {
  rows: number[];
  /** The line that best stands for it on each side, even if it has no relatives there. */
  nearest: Partial<Record<SideName, number>>;
  /** The function around it, or empty. */
  function: string;
  /** The row that corresponds to the request's `anchor`. */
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
  /** The weakest link between the op and its source. */
  link: Certainty;
  /** The step that made it; or 0. If `lost`, the op is only first seen after that step. */
  maker: { step: number; link: Certainty };
  sourceText: string;
  /** Finds the op again after an edit. */
  mark: string;
  past: HistoryEntry[];
  future: HistoryEntry[];
  /** By step, how many entries are left out. */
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
  /** The verdict as a sentence. */
  summary: string;
  /** Why the pass failed. */
  error?: string;
  patterns: PatternTry[];
}

export interface FunctionSummary {
  /** Unique within the step. */
  name: string;
  ops: number;
}

export interface GraphNode {
  /** The lines on which its first and its last op start. */
  lines?: [first: number, last: number];
  /** Whether it stands for hidden nodes. */
  opens: boolean;
}

export interface GraphParams extends DiffRef {
  side: SideName;
  /** The function to draw; or empty, for the largest. */
  functionToDraw: string;
  controlFlow: boolean;
  /** A large function is drawn around these lines. Without any, it is collapsed. */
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
  /** False if some edges lack their types, since MLIR is still reading the function. */
  hasTypes: boolean;
}

/** Requests that name a trace fail once it has been replaced. */
interface TraceRef {
  trace: number;
}

export interface StepRef extends TraceRef {
  step: number;
}

/** A step that failed is compared as the pass left it. */
export interface DiffRef extends StepRef {
  /** An earlier step; or 0, for step 0. */
  base: number;
  /** Empty for all functions. */
  function: string;
}

/** A line of a step's IR. */
export interface LineRef {
  step: number;
  line: number;
}

/** What is known so far. Asking again gives more. */
interface PartialResult {
  isComplete: boolean;
}

interface Request<Params, Result> {
  params: Params;
  result: Result;
}

export interface Requests {
  /** An empty pipeline goes back to the file's own, or to one of its RUN lines. */
  setPipeline: Request<{ pipeline: string; runLine?: number }, null>;
  editPipeline: Request<TraceRef & { edit: PipelineEdit }, null>;
  /** From 1. While a log has fewer, its last one is shown. */
  setCompilation: Request<{ compilation: number }, null>;
  /** As `State.chunk`. While one is shown, `cursor` changes to that of its line. */
  setChunk: Request<{ chunk: number | null }, null>;
  /** All that may follow the text, unfiltered. */
  complete: Request<{ before: string }, Completion[]>;
  check: Request<{ pipeline: string }, PipelineError | null>;
  offers: Request<StepRef, PartialResult & { offers: Offer[] }>;
  command: Request<TraceRef, string>;

  /** For each step from `first` on that has succeeded so far; null if partly known. Needs `holdsAllIR`. */
  statistics: Request<TraceRef & { function: string; first: number }, Statistics>;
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
  value: Request<StepRef & { name: number }, PartialResult & ValueFacts>;
  /** Null if there is no such function. */
  graph: Request<GraphParams, Graph | null>;
  /** Waits a moment for the types of a function's graphs. */
  types: Request<StepRef & { function: string }, PartialResult>;

  /** A `mark` from an earlier answer overrides the line. Null if an edit has removed that op. */
  follow: Request<TraceRef & { op: LineRef; mark: string }, OpHistory | null>;
  /** Runs the steps again, for the patterns that declined. */
  patterns: Request<TraceRef & { op: LineRef; first: number; last: number }, StepExplanation[]>;
  opOfSource: Request<TraceRef & { line: number }, Op | null>;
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
