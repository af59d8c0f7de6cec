// Patterns that spread the work of `gpu.warp_execute_on_lane_0` over the lanes,
// and one that lowers what is left. See docs/warp-distribution.md.

#ifndef LENS_PASSES_WARPDISTRIBUTE_WARPDISTRIBUTE_H
#define LENS_PASSES_WARPDISTRIBUTE_WARPDISTRIBUTE_H

#include "lib/Support/LLVM.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace lens {

/// What depends on the target. Each starts as a default that works. The default
/// shuffles and barrier involve other warps, and are used only where those
/// arrive too. One of your own is used wherever the warp's lanes do.
struct WarpCallbacks {
  WarpCallbacks();

  /// How many lanes to spread each dimension of `vector` over, where no user
  /// has settled that. The vector stays whole unless each number divides its
  /// dimension, and their product is the warp size.
  std::function<SmallVector<int64_t>(mlir::TypedValue<mlir::VectorType> vector,
                                     int64_t warpSize)>
      distributionMap;
  /// Gives every lane the integer, index or float that one lane holds.
  std::function<mlir::Value(mlir::OpBuilder &, mlir::Location,
                            mlir::Value scalar, mlir::Value laneIndex,
                            int64_t warpSize)>
      shuffle;
  /// Combines a scalar from each lane, and gives every lane the result.
  std::function<mlir::Value(mlir::OpBuilder &, mlir::Location,
                            mlir::Value scalar, mlir::vector::CombiningKind,
                            int64_t warpSize)>
      reduce;
  /// A new buffer of that static shape and element type, which the lanes of one
  /// warp share.
  std::function<mlir::Value(mlir::OpBuilder &, mlir::Location,
                            ArrayRef<int64_t> shape, mlir::Type element)>
      allocate;
  /// Waits for the warp's lanes, and lets each see what the others wrote.
  std::function<void(mlir::OpBuilder &, mlir::Location)> barrier;
};

// These need the arith, gpu, memref, scf and vector dialects to be loaded.
using PopulateWarpPatterns = void(mlir::RewritePatternSet &patterns,
                                  const WarpCallbacks &callbacks,
                                  mlir::PatternBenefit benefit);

/// Dead and duplicate results, and forwarded operands.
PopulateWarpPatterns populateWarpCleanUpPatterns;
PopulateWarpPatterns populateWarpHoistPatterns;
/// Elementwise ops, and ops that have nothing to do with vectors.
PopulateWarpPatterns populateWarpElementwisePatterns;
/// Constants, `step` and masks.
PopulateWarpPatterns populateWarpGeneratorPatterns;
/// `broadcast`, `shape_cast`, `transpose` and strided slices.
PopulateWarpPatterns populateWarpShapePatterns;
/// `extract` and `insert`.
PopulateWarpPatterns populateWarpPositionPatterns;
PopulateWarpPatterns populateWarpReductionPatterns;
/// `scf.for` and `scf.if`.
PopulateWarpPatterns populateWarpControlFlowPatterns;
PopulateWarpPatterns populateWarpReadPatterns;
/// A write that cannot be distributed moves to a warp op of its own, if it has
/// at most `maxWholeElements`.
void populateWarpWritePatterns(mlir::RewritePatternSet &patterns,
                               const WarpCallbacks &callbacks,
                               mlir::PatternBenefit benefit,
                               int64_t maxWholeElements);
/// The lowering to `scf.if`. Apply it after the others, with any driver. It
/// keeps to the warp op's function, so it may leave more than `lowerWarpOps`.
PopulateWarpPatterns populateWarpToSCFPatterns;

/// Applies the distribution patterns to each warp op under `root`, in linear
/// time. They also work with the greedy driver, but then each of them rebuilds
/// the warp op. `callbacks` are the patterns' own. If `explains`, each op that
/// stays on lane 0 gets a remark.
void distributeWarpOps(mlir::Operation *root,
                       const mlir::FrozenRewritePatternSet &patterns,
                       const WarpCallbacks &callbacks, bool explains = false);

/// Lowers each warp op under `root` to `scf.if`. Where `root` holds them, it
/// also reads a function's callers, adds globals to its module, and splits
/// branches around a barrier. If `explains`, each op that is left gets a
/// remark.
void lowerWarpOps(mlir::Operation *root, const WarpCallbacks &callbacks,
                  bool explains = false);

} // namespace lens

#endif
