#ifndef LENS_PASSES_WARPDISTRIBUTE_LANEEFFECTS_H
#define LENS_PASSES_WARPDISTRIBUTE_LANEEFFECTS_H

#include "lib/Passes/WarpDistribute/Footprint.h"
#include "mlir/IR/Builders.h"

namespace lens::warp {

/// Memory effects, split by the lanes that have them. Those of lane 0 alone
/// need no barrier between them.
struct LaneEffects {
  static LaneEffects of(mlir::Operation *root, mlir::Value laneId);
  /// `op` may write anything, on any lane.
  static LaneEffects unknown(mlir::Operation *op);

  Footprint laneZero;
  Footprint allLanes;

  void add(const LaneEffects &other);
  bool racesWith(const LaneEffects &other) const;
};

enum class Direction : uint8_t { Backward, Forward };

/// Goes through the code that may run next from `start`, up to a barrier or the
/// end of the kernel. `stopsAt` sees `start`, and the point beside each op that
/// is left. Gives the op that `conflicts` picks, or one that may do anything: a
/// device function for its callers, or an op that is too far away. Otherwise
/// gives null.
mlir::Operation *
scanOutward(mlir::OpBuilder::InsertPoint start, Direction direction,
            mlir::Value laneId,
            function_ref<bool(mlir::OpBuilder::InsertPoint)> stopsAt,
            function_ref<bool(const LaneEffects &)> conflicts);

} // namespace lens::warp

#endif
