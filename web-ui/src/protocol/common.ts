// The parts of which requests are made.

export type SideName = "before" | "after";

/** Requests that name a trace fail once it has been replaced. */
export interface TraceRef {
  trace: number;
  /** Asks for IR with its locations, and with the printer's names in place of the user's. */
  asPrinted?: boolean;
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
export interface PartialResult {
  isComplete: boolean;
}

/** @internal The schema has it inline, so that a test can name its parts. */
export interface Request<Params, Result> {
  params: Params;
  result: Result;
}
