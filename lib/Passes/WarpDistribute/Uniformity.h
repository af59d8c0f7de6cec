#ifndef LENS_PASSES_WARPDISTRIBUTE_UNIFORMITY_H
#define LENS_PASSES_WARPDISTRIBUTE_UNIFORMITY_H

#include "lib/Passes/WarpDistribute/LaneMath.h"

namespace lens::warp {

bool isWorkgroupMemory(mlir::Type type);

/// Whether `op` may give lanes different results for the same operands, as a
/// thread id or an allocation of private memory does.
bool isLaneDependent(mlir::Operation *op);

/// Whether `op` has no vectors, regions or effects, so that each lane can run
/// it and get what lane 0 would.
bool isScalarCode(mlir::Operation *op);

/// Tells the values outside a warp op that are the same on every lane. No value
/// that it has been asked about may be erased while it lives.
class Uniformity {
public:
  /// `outer` serves the warp op from which this one's region has come.
  Uniformity(WarpOp warp, const Uniformity *outer);

  /// In doubt it says no, which costs a shuffle.
  bool isUniform(mlir::Value value);

private:
  const Uniformity *outer;
  mlir::gpu::LaunchOp launch;
  DenseMap<mlir::Value, bool> known;
  /// Results of the warp op that are as uniform as a value that it captures.
  DenseMap<mlir::Value, mlir::Value> passedOn;
};

} // namespace lens::warp

#endif
