// Layout takes minutes on thousands of nodes, and nobody can read the result.
// These choose what to draw of a large flow.

#ifndef LENS_GRAPH_VISIBLENODES_H
#define LENS_GRAPH_VISIBLENODES_H

#include "lib/Graph/FlowGraph.h"

namespace lens {

/// A flow with no more vertices is drawn whole.
constexpr size_t maxWholeVertices = 120;

/// The vertices of each node, in order. A vertex that is in none is not drawn.
using VisibleNodes = std::vector<VertexRange>;

VisibleNodes showAll(const FlowGraph &flow);

/// Everything, with boxes and long sequences collapsed unless they hold one of
/// `opened`. If that shows too much, the first of those close again.
VisibleNodes showOverview(const FlowGraph &flow, ArrayRef<VertexRange> opened);

/// The vertices nearest to `centres`, and more neighbours of each in `widened`.
/// Several flows must have been aligned.
VisibleNodes showNeighbourhood(ArrayRef<const FlowGraph *> flows,
                               ArrayRef<Id> centres, ArrayRef<Id> widened);

} // namespace lens

#endif
