// The graphs of a function.

import type { DiffRef, PartialResult, Request, SideName, StepRef } from "./common";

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

export interface GraphRequests {
  /** Null if there is no such function. */
  graph: Request<GraphParams, Graph | null>;
  /** Waits a moment for the types of a function's graphs. */
  types: Request<StepRef & { function: string }, PartialResult>;
}
