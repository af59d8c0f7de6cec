#ifndef LENS_PASSES_WARPDISTRIBUTE_WARPSITE_H
#define LENS_PASSES_WARPDISTRIBUTE_WARPSITE_H

#include "lib/Passes/WarpDistribute/Convergence.h"
#include "lib/Passes/WarpDistribute/WarpDistribute.h"

namespace lens::warp {

class GlobalBuffers;

/// The ways in which the lanes of one warp op can safely communicate. A
/// callback that is not the default is trusted to involve one warp only. The
/// default callbacks read the innermost site.
class WarpSite {
public:
  /// Without a `Convergence` in use, only the op's own function is read.
  WarpSite(WarpOp op, const WarpCallbacks &callbacks);
  ~WarpSite();
  WarpSite(const WarpSite &) = delete;
  WarpSite &operator=(const WarpSite &) = delete;

  /// The one that this thread made last, or null.
  static WarpSite *innermost();

private:
  std::optional<Convergence> ownConvergence;

public:
  WarpOp op;
  const mlir::Value laneId;
  const int64_t size;
  const WarpCallbacks &callbacks;
  Convergence &convergence;
  const Workgroup &workgroup;
  /// Null unless a buffer may be added to the module.
  GlobalBuffers *globals = nullptr;
  /// The warp's lanes are the first of a subgroup, whatever size that has.
  bool startsSubgroup = false;
  /// The default shuffle's first lane and width, once they have been built.
  mlir::Value firstLane;
  mlir::Value shuffleWidth;

  /// Fails if the warp op cannot run on the device as it is.
  Error checkFitsDevice() const;
  /// These fail if a barrier, or a shuffle, is not safe in `block`.
  Error checkBarrier(mlir::Block *block) const;
  Error checkShuffle(mlir::Block *block) const;
  /// Fails if no buffer can be allocated.
  Error checkAllocation() const;
  bool allowsBarrier(mlir::Block *block) const {
    return !llvm::errorToBool(checkBarrier(block));
  }
  bool allowsShuffle(mlir::Block *block) const {
    return !llvm::errorToBool(checkShuffle(block));
  }
  /// The nearest block that allows a barrier, if only `scf.if` ops lie between.
  mlir::Block *barrierBlockAround(mlir::Block *block) const;

private:
  void inspectLaneId();
  Error checkLanesAreInOrder() const;

  WarpSite *const outer;
  mlir::Operation *const body;
  bool areLanesInOrder = true;
  int64_t subgroupLimit = 0;
};

// These tell the default callbacks, in Callbacks.cpp, from a user's own.
bool hasDefaultBarrier(const WarpCallbacks &callbacks);
/// Whether `shuffle` or `reduce` is the default.
bool hasDefaultShuffles(const WarpCallbacks &callbacks);
bool hasDefaultAllocation(const WarpCallbacks &callbacks);

} // namespace lens::warp

#endif
