// What the steps of a trace hold.

import type { Request, StepRef, TraceRef } from "./common";
import type { OpCounts } from "./state";

export interface StepStatistics extends OpCounts {
  /** The number of ops, by dialect. */
  dialects: Record<string, number>;
}

/** By step. */
export type Statistics = (StepStatistics | null)[];

export interface FunctionSummary {
  /** Unique within the step. */
  name: string;
  ops: number;
}

export interface StepRequests {
  /** For each step from `first` on that has succeeded so far; null if partly known. Needs `holdsAllIR`. */
  statistics: Request<TraceRef & { function: string; first: number }, Statistics>;
  functions: Request<StepRef, FunctionSummary[]>;
}
