#ifndef LENS_GRAPH_DRAWING_H
#define LENS_GRAPH_DRAWING_H

#include "lib/Graph/Graph.h"
#include "lib/Graph/VisibleNodes.h"

namespace lens {

/// Fills in all but what is hidden. The id of a collapsed run is `runB_E`, and
/// that of the placeholder for the other neighbours of a vertex is `moreV`.
Graph drawVisible(const Listing &listing, const FlowGraph &flow,
                  const VisibleNodes &visible, const GraphRequest &request);

} // namespace lens

#endif
