// Editing the pipeline, and running it elsewhere.

import type { PartialResult, Request, StepRef, TraceRef } from "./common";

/** `begin` and `end` count UTF-16 units of the pipeline's text. */
export interface PipelineError {
  message: string;
  begin: number;
  end: number;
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
  name: string;
  /** As it would be typed, with any anchors and options. */
  passes: string;
  summary: string;
  /** The printed ops that each dialect would gain or lose. */
  effect: Record<string, number>;
}

export interface PipelineRequests {
  /** An empty pipeline goes back to the file's own, or to one of its RUN lines. */
  setPipeline: Request<{ pipeline: string; runLine?: number }, null>;
  editPipeline: Request<TraceRef & { edit: PipelineEdit }, null>;
  /** All that may follow the text, unfiltered. */
  complete: Request<{ before: string }, Completion[]>;
  check: Request<{ pipeline: string }, PipelineError | null>;
  offers: Request<StepRef, PartialResult & { offers: Offer[] }>;
  /** A shell command that runs a pipeline, by default the trace's, or the reproducer of a step. */
  command: Request<(TraceRef & { pipeline?: string }) | StepRef, string>;
  /** `command` runs it, once the file's name is added. */
  reproducer: Request<StepRef, { text: string; command: string }>;
}
