#ifndef LENS_GRAPH_CONTROLFLOW_H
#define LENS_GRAPH_CONTROLFLOW_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// The blocks of `function`, nested ones included.
llvm::iota_range<Id> blocksIn(const Listing &listing, Id function);

/// DOT for some consecutive `blocks`: an edge for each branch, and a dashed one
/// into each region of an op.
std::string drawControlFlow(const Listing &listing,
                            llvm::iota_range<Id> blocks);

} // namespace lens

#endif
