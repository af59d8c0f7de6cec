// What the nodes of a graph say.

#ifndef LENS_GRAPH_LABELS_H
#define LENS_GRAPH_LABELS_H

#include "lib/Graph/VisibleNodes.h"

namespace lens {

NodeText describeVertex(const Listing &listing, const FlowGraph &flow, Id id);

/// For several vertices in one node.
NodeText describeGroup(const Listing &listing, const FlowGraph &flow,
                       VertexRange run);

/// The ops that a node stands for, in order.
std::vector<Id> opsIn(const Listing &listing, const FlowGraph &flow,
                      VertexRange run);

} // namespace lens

#endif
