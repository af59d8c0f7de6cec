// Layout takes minutes on thousands of nodes, and nobody can read the result.
// These choose what to draw of a large flow.

#ifndef LENS_GRAPH_CUT_H
#define LENS_GRAPH_CUT_H

#include "lib/Graph/Flow.h"

namespace lens {

/// A flow with no more vertices is drawn whole.
constexpr size_t maxWholeVertices = 120;

/// Consecutive vertices that are drawn as one node.
struct Run {
  Id begin = 0;
  Id end = 0;

  Id size() const { return end - begin; }
  bool contains(Run other) const {
    return begin <= other.begin && other.end <= end;
  }
};

/// In order. A vertex that is in none is not drawn.
using Cut = std::vector<Run>;

Cut cutWhole(const Flow &flow);

/// Everything, with boxes and long stretches collapsed unless they hold one of
/// `opened`. If that shows too much, the first of those close again.
Cut cutOverview(const Flow &flow, ArrayRef<Run> opened);

/// The vertices nearest to `centres`, and more neighbours of each in `widened`.
Cut cutNeighbourhood(const Flow &flow, ArrayRef<Id> centres,
                     ArrayRef<Id> widened);

} // namespace lens

#endif
