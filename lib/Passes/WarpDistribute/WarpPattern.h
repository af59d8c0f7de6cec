// What the families of distribution patterns have in common.

#ifndef LENS_PASSES_WARPDISTRIBUTE_WARPPATTERN_H
#define LENS_PASSES_WARPDISTRIBUTE_WARPPATTERN_H

#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/OpenWarp.h"

namespace lens::warp {

/// Works on a warp op, or on an op in its region, with the warp op open.
class WarpPattern : public mlir::RewritePattern {
public:
  /// `root` is what a `RewritePattern` takes: a name, a trait or any op.
  template <typename... Root>
  explicit WarpPattern(const WarpCallbacks &callbacks, Root &&...root)
      : RewritePattern(std::forward<Root>(root)...), callbacks(callbacks) {}

  llvm::LogicalResult
  matchAndRewrite(mlir::Operation *op,
                  mlir::PatternRewriter &rewriter) const final;

private:
  /// Changes nothing if it fails. The rewriter is right after the warp op.
  virtual Error rewrite(mlir::Operation *op, OpenWarp &warp) const = 0;

  WarpCallbacks callbacks;
};

/// One whose root is an `Op`.
template <typename Op>
class OpWarpPattern : public WarpPattern {
public:
  OpWarpPattern(const WarpCallbacks &callbacks, mlir::PatternBenefit benefit,
                mlir::MLIRContext *context)
      : WarpPattern(callbacks, Op::getOperationName(), benefit, context) {}

private:
  virtual Error rewriteOp(Op op, OpenWarp &warp) const = 0;
  Error rewrite(mlir::Operation *op, OpenWarp &warp) const final {
    return rewriteOp(llvm::cast<Op>(op), warp);
  }
};

Error checkVectorTypes(mlir::Operation *op);
/// Fails if `op` cannot move past the ops that stay in the region.
Error checkCanPass(mlir::Operation *op, OpenWarp &warp);
/// Fails if the lanes cannot be given `value`.
Error checkCanShare(mlir::Value value, OpenWarp &warp);
/// The three checks above, for `op` and each of its operands.
Error checkCanLeave(mlir::Operation *op, OpenWarp &warp);
Error becauseIndivisible(mlir::Type vector, OpenWarp &warp);

/// Lets `op` leave, if it can. `build` gives this lane's share of each result,
/// for every layout in which one is wanted.
Error sink(mlir::Operation *op, OpenWarp &warp,
           function_ref<SmallVector<mlir::Value, 1>(const LaneLayout &)> build);

/// A pattern for an op with one result, which can be built in any layout.
template <typename Op>
class SinkPattern : public OpWarpPattern<Op> {
public:
  using OpWarpPattern<Op>::OpWarpPattern;

private:
  virtual Error check(Op /*op*/, OpenWarp & /*warp*/) const {
    return Error::success();
  }
  virtual mlir::Value build(Op op, const LaneLayout &layout,
                            OpenWarp &warp) const = 0;

  Error rewriteOp(Op op, OpenWarp &warp) const final {
    if (Error objection = checkVectorTypes(op))
      return objection;
    if (Error objection = check(op, warp))
      return objection;
    return sink(op, warp, [&](const LaneLayout &layout) {
      return SmallVector<mlir::Value, 1>{build(op, layout, warp)};
    });
  }
};

template <typename... Patterns>
void addPatterns(mlir::RewritePatternSet &patterns,
                 const WarpCallbacks &callbacks, mlir::PatternBenefit benefit) {
  patterns.add<Patterns...>(callbacks, benefit, patterns.getContext());
}

} // namespace lens::warp

#endif
