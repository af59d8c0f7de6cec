// The history of an op, and the patterns that were tried on it.

import type { LineRef, Request, TraceRef } from "./common";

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
  /** By step, how many entries and merged ops are left out. */
  omitted: Record<string, number>;
  /** The first few, at the last step that succeeded. */
  descendants: Op[];
  descendantCount: number;
}

export interface PatternTry {
  name: string;
  op: string;
  /** If not, it was tried on an op that was made from this one, or is implicit in it. */
  isDirect: boolean;
  applied: boolean;
  reason: string;
}

/** What a step did to some ops of its input, which have one name. */
export interface Explanation {
  pass: string;
  /** The first of them. */
  op: Op;
  count: number;
  /** To the op that was asked about. */
  relation: "self" | "ancestor" | "descendant";
  verdict: "notRun" | "noPattern" | "declined" | "rewritten" | "failed" | "unavailable";
  fate: Fate;
  /** The verdict as a sentence. */
  summary: string;
  /** Why the pass failed. */
  error?: string;
  patterns: PatternTry[];
}

/** For a step whose input has the op, its ancestor or its descendants. */
export interface StepExplanations {
  step: number;
  /** Those for which patterns were tried come first. */
  explanations: Explanation[];
  /** How many ops are left out. */
  omitted: number;
}

/** A piece of a sentence, and the op that it mentions. */
export interface Phrase {
  text: string;
  isCode: boolean;
  op: Op | null;
}

/** Why bufferization has made an allocation, a copy, or both. */
export interface CopyReason {
  kind: string;
  reason: string;
  /** The reason as a whole sentence. */
  phrases: Phrase[];
  link: "exact" | "inferred";
  allocation: Op | null;
  copy: Op | null;
  /** These three are in the step's input. */
  for: Op | null;
  write: Op | null;
  read: Op | null;
}

export interface OpRequests {
  /** A `mark` from an earlier answer overrides the line. Null if an edit has removed that op. */
  follow: Request<TraceRef & { op: LineRef; mark: string }, OpHistory | null>;
  /** Runs the steps again, for the patterns that declined. */
  patterns: Request<TraceRef & { op: LineRef; first: number; last: number }, StepExplanations[]>;
  /** Runs the steps that bufferize again, if the op may have to do with their copies. */
  copies: Request<TraceRef & { op: LineRef }, CopyReason[]>;
  opOfSource: Request<TraceRef & { line: number }, Op | null>;
}
