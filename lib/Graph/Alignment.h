// Puts two versions of a function into one order, so that they can be laid out
// as one graph.

#ifndef LENS_GRAPH_ALIGNMENT_H
#define LENS_GRAPH_ALIGNMENT_H

#include "lib/Graph/FlowGraph.h"

namespace lens {

/// The line that takes the place of a line of the earlier version.
struct LineMatch {
  Id after = noId;
  /// Whether it is out of order with the other matches.
  bool hasMoved = false;
};

/// Renumbers the vertices of both flows, so that those on matching lines have
/// one id. Each flow gets gaps where only the other has a vertex. A box still
/// holds just what it held of its own flow, and no two boxes cross, so a vertex
/// that has left or entered a box may get two ids.
void alignFlows(FlowGraph &before, FlowGraph &after,
                ArrayRef<LineMatch> matchOfLine);

} // namespace lens

#endif
