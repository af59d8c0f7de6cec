// What the nodes of a graph say.

#ifndef LENS_GRAPH_LABELS_H
#define LENS_GRAPH_LABELS_H

#include "lib/Graph/Cut.h"

namespace lens {

NodeText describeVertex(const Listing &listing, const Flow &flow, Id id);

/// For several vertices in one node.
NodeText describeRun(const Listing &listing, const Flow &flow, Run run);

/// The ops that a node stands for, in order.
std::vector<Id> opsIn(const Listing &listing, const Flow &flow, Run run);

} // namespace lens

#endif
