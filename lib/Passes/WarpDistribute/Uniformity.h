#ifndef LENS_PASSES_WARPDISTRIBUTE_UNIFORMITY_H
#define LENS_PASSES_WARPDISTRIBUTE_UNIFORMITY_H

#include "lib/Passes/WarpDistribute/LaneMath.h"
#include "lib/Passes/WarpDistribute/Workgroup.h"

namespace lens::warp {

bool isWorkgroupMemory(mlir::Type type);

/// Whether `op` may give lanes different results for the same operands, as a
/// thread id or an allocation of private memory does.
bool isLaneDependent(mlir::Operation *op);

/// Whether `op` has no vectors, regions or effects, so that each lane can run
/// it and get what lane 0 would.
bool isScalarCode(mlir::Operation *op);

class Convergence;

/// The values on which another depends.
using Sources = llvm::SmallSetVector<mlir::Value, 16>;

/// The threads among which a value may be uniform. A subgroup is as many as
/// must shuffle together.
enum class Scope : uint8_t { Warp, Subgroup, Workgroup };

/// Tells the values of a function that are the same for all threads in a scope.
/// No value that it has been asked about may be erased while it is in use.
class Uniformity {
public:
  /// `laneIds` are those of the warp ops in `body`.
  Uniformity(Convergence &convergence, mlir::Operation *body, Scope scope,
             int64_t warpSize, ArrayRef<mlir::Value> laneIds);
  /// For the lanes of a warp op that is about to be opened. `outer` serves the
  /// one from which its region has come.
  Uniformity(Convergence &convergence, WarpOp warp, const Uniformity *outer);

  /// False if it cannot be proved.
  bool isUniform(mlir::Value value);

private:
  /// These add the values on which one depends. They fail if it may differ
  /// between threads even when its sources do not.
  llvm::LogicalResult addSources(mlir::Value value, Sources &sources);
  llvm::LogicalResult addSources(mlir::BlockArgument argument,
                                 Sources &sources);
  llvm::LogicalResult addSources(mlir::OpResult result, Sources &sources);
  llvm::LogicalResult addSources(WarpOp warp, mlir::OpResult result,
                                 Sources &sources) const;
  bool isUniformId(mlir::Value value) const;
  bool isWithinSubgroup() const;

  Convergence &convergence;
  mlir::Operation *body;
  const Workgroup &workgroup;
  Scope scope;
  int64_t warpSize;
  /// No warp spans two rows, though the size of the block may be unknown.
  bool areWarpsInRows = false;
  const Uniformity *outer = nullptr;
  DenseMap<mlir::Value, bool> known;
  /// Results of the warp op that are as uniform as a value that it captures.
  DenseMap<mlir::Value, mlir::Value> passedOn;
};

} // namespace lens::warp

#endif
