#ifndef LENS_PASSES_WARPDISTRIBUTE_LANELOCAL_H
#define LENS_PASSES_WARPDISTRIBUTE_LANELOCAL_H

#include "lib/Passes/WarpDistribute/OpenWarp.h"

namespace lens::warp {

/// Whether neither a shuffle nor a barrier is safe in `region`.
bool isolatesLanes(mlir::Region &region, OpenWarp &warp);

/// What stays in such a region could not pass values to what leaves it. So this
/// fails unless all of it can leave, and no lane needs anything from another.
/// `op` is the warp op, or a loop or branch in it.
Error checkIsLaneLocal(mlir::Operation *op, OpenWarp &warp);

} // namespace lens::warp

#endif
