// The graphs of a function.

import type { DiffRef, PartialResult, Request, SideName, StepRef } from "./common";

export interface GraphNode {
  /** The lines on which its first and its last op start. */
  lines?: [first: number, last: number];
  /** The lines of the constants in its label. */
  constants?: number[];
  /** Whether it stands for hidden nodes. */
  opens: boolean;
  hasChanged: boolean;
}

export interface GraphParams extends DiffRef {
  /** `both` are laid out as one graph, in which what they share has one place. */
  side: SideName | "both";
  /** The function to draw; or empty, for the largest. */
  functionToDraw: string;
  controlFlow: boolean;
  /** A large function is drawn around these lines. Without any, it is collapsed. */
  centres: number[];
  /** With `both`, `centres` are of the side after, and these of the other. */
  centresBefore?: number[];
  /** The ids of the nodes that have been opened, oldest first. */
  opened: string[];
  format: "svg" | "png" | "dot";
  /** Draws the nodes of this side alone, for a file. */
  sideToSave?: SideName;
}

export interface GraphSide {
  /** By their ids in the drawing. */
  nodes: Record<string, GraphNode>;
  /** What is not shown, as a sentence; or empty. */
  hidden: string;
  /** False if some edges lack their types, since MLIR is still reading the function. */
  hasTypes: boolean;
}

/** What a node, an edge or a box says on one side. */
export interface GraphLabel {
  lines: string[];
  tooltip: string;
  /** Those of a node. */
  classes?: string;
}

/** By their ids in the drawing. A side lacks the shapes that are not listed. */
export type GraphLabels = Record<string, GraphLabel>;

/** The fields of a side are those of the last one that has the function. */
export interface Graph extends GraphSide {
  function: string;
  /** PNG is in base64. */
  drawing: string;
  isNeighbourhood: boolean;
  /** With `both`, those that have the function. The drawing's own text only holds the room. */
  sides?: Partial<Record<SideName, GraphSide & { labels: GraphLabels }>>;
  /** With `sideToSave`, the name of the input. */
  file?: string;
  /** What is wrong with the drawing, as a sentence. */
  warning?: string;
}

export interface GraphRequests {
  /** Null if there is no such function. */
  graph: Request<GraphParams, Graph | null>;
  /** Waits a moment for the types of a function's graphs. */
  types: Request<StepRef & { function: string }, PartialResult>;
}
