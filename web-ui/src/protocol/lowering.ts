// What a lowering has left, and the search for the rest of its pipeline.

import type { PartialResult, Request, TraceRef } from "./common";

/** All ops of one name that are left. Casts are listed only if no other op keeps them. */
export interface LeftOp {
  op: string;
  count: number;
  /** The lines of the file that they stem from. */
  lines: number[];
  /** Where the first of them is in the last step's IR. */
  printedLine: number;
  casts: { types: string; count: number }[];
  /** Passes that were seen to remove it, to add together. The fields below come with them. */
  try: string[];
  /** Null for the end of the pipeline. */
  before?: { step: string; pass: string } | null;
  /** The same place among the pipeline's entries. */
  index?: number;
  /** The ops that would be left in its place. */
  leaves?: string[];
  triedOn?: "input" | "sample";
}

export interface Left extends PartialResult {
  /** Null if the trace is no lowering. */
  target: "LLVM" | "SPIR-V" | "EmitC" | null;
  /** The pipeline converts a few dialects, and does not look meant to do more. */
  isPartial: boolean;
  ops: LeftOp[];
  casts: number;
  wasTried: boolean;
  /** The time ran out before all ops had their trials. */
  isCut: boolean;
}

export interface Finish extends PartialResult {
  passes: string[];
  /** Where they go among the pipeline's entries. */
  index: number;
  /** The ops that would still be left, with their counts. */
  left: Record<string, number>;
}

export interface LoweringRequests {
  left: Request<TraceRef, Left>;
  /** Starts the search, or tells how far it has come. It changes nothing. */
  finish: Request<TraceRef, Finish>;
  cancelFinish: Request<TraceRef, null>;
}
