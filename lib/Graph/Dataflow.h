#ifndef LENS_GRAPH_DATAFLOW_H
#define LENS_GRAPH_DATAFLOW_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// DOT for some consecutive `ops` of `function`: an edge for each use of a
/// value, and a box round each op that has regions.
std::string drawDataflow(const Listing &listing, Id function,
                         llvm::iota_range<Id> ops);

} // namespace lens

#endif
