#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/WarpPattern.h"

using namespace mlir;

namespace lens::warp {
namespace {

/// Each lane reduces its share, and then the lanes combine what they have.
struct SinkReduction : SinkPattern<vector::ReductionOp> {
  using SinkPattern::SinkPattern;

  Error check(vector::ReductionOp op, OpenWarp &warp) const override {
    VectorType source = op.getSourceVectorType();
    if (source.getNumElements() == 1)
      return Error::success();
    if (warp.chooseLayout(op.getVector()).shareCount() != warp.size)
      return becauseIndivisible(source, warp);
    if (!llvm::isPowerOf2_64(warp.size))
      return because("a reduction needs a warp size that is a power of two");
    if (!canShuffle(op.getType()) ||
        !op.getType().isSignlessIntOrIndexOrFloat())
      return because("lanes cannot combine values of type {0}", op.getType());
    return warp.checkShuffle();
  }

  Value build(vector::ReductionOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    LaneLayout source = warp.chooseLayout(op.getVector());
    SmallVector<Value> operands = {warp.share(op.getVector(), source)};
    Value accumulator = op.getAcc() ? warp.whole(op.getAcc()) : Value();
    if (source.isWhole() && accumulator)
      operands.push_back(accumulator);
    Value total = warp.copyOut(op, layout, operands)->getResult(0);
    if (source.isWhole())
      return total;

    total = warp.callbacks.reduce(warp.rewriter, op.getLoc(), total,
                                  op.getKind(), warp.size);
    if (!accumulator)
      return total;
    return vector::makeArithReduction(warp.rewriter, op.getLoc(), op.getKind(),
                                      total, accumulator, op.getFastmathAttr());
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpReductionPatterns(RewritePatternSet &patterns,
                                         const WarpCallbacks &callbacks,
                                         PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkReduction>(patterns, callbacks, benefit);
}
