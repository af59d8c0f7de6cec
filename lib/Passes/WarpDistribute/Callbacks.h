// Tells the default callbacks from a user's own.

#ifndef LENS_PASSES_WARPDISTRIBUTE_CALLBACKS_H
#define LENS_PASSES_WARPDISTRIBUTE_CALLBACKS_H

#include "lib/Passes/WarpDistribute/WarpDistribute.h"

namespace lens::warp {

bool hasDefaultBarrier(const WarpCallbacks &callbacks);
/// Whether `shuffle` or `reduce` is the default.
bool hasDefaultShuffles(const WarpCallbacks &callbacks);
bool hasDefaultAllocation(const WarpCallbacks &callbacks);

} // namespace lens::warp

#endif
