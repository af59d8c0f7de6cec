#ifndef LENS_GRAPH_DRAWING_H
#define LENS_GRAPH_DRAWING_H

#include "lib/Graph/Cut.h"
#include "lib/Graph/Graph.h"

namespace lens {

/// Fills in all but what is hidden. The id of a collapsed run is `runB_E`, and
/// that of the stand-in for the other neighbours of a vertex is `moreV`.
Graph drawCut(const Listing &listing, const Flow &flow, const Cut &cut,
              const GraphRequest &request);

} // namespace lens

#endif
