#ifndef LENS_GRAPH_DRAWING_H
#define LENS_GRAPH_DRAWING_H

#include "lib/Graph/Graph.h"
#include "lib/Graph/VisibleNodes.h"

namespace lens {

/// The id of a vertex is `vV`, that of a collapsed run is `runB_E`, and that of
/// the placeholder for the other neighbours of a vertex is `moreV`. All ids are
/// made from those of vertices, so they agree between aligned flows.
Shapes drawVisible(const FlowGraph &flow, const VisibleNodes &visible,
                   const GraphRequest &request);

} // namespace lens

#endif
