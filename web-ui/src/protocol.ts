// The schema of all that the page and server/viewer/ say to each other. The browser tests check
// the real messages against it. Both sides ship in one build, so it is not a public contract.
// Lines start at 1, and rows at 0. Step 0 is the input.

import type { DiffRequests } from "./protocol/diff";
import type { ExpandRequests } from "./protocol/expand";
import type { GraphRequests } from "./protocol/graph";
import type { LoweringRequests } from "./protocol/lowering";
import type { OpRequests } from "./protocol/ops";
import type { PipelineRequests } from "./protocol/pipeline";
import type { SourceRequests } from "./protocol/source";
import type { StateRequests } from "./protocol/state";
import type { StepRequests } from "./protocol/steps";

export type * from "./protocol/common";
export type * from "./protocol/diff";
export type * from "./protocol/expand";
export type * from "./protocol/graph";
export type * from "./protocol/lowering";
export type * from "./protocol/ops";
export type * from "./protocol/pipeline";
export type * from "./protocol/source";
export type * from "./protocol/state";
export type * from "./protocol/steps";

export interface Requests
  extends
    DiffRequests,
    ExpandRequests,
    GraphRequests,
    LoweringRequests,
    OpRequests,
    PipelineRequests,
    SourceRequests,
    StateRequests,
    StepRequests {}
