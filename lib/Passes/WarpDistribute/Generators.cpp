// Ops that make a vector out of no other: constants, steps and masks.

#include "lib/Passes/WarpDistribute/WarpPattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace lens::warp {

/// This lane's share of a mask that is set below `bounds`.
static Value buildMask(Operation *mask, ValueRange bounds,
                       const LaneLayout &layout, OpenWarp &warp) {
  RewriterBase &rewriter = warp.rewriter;
  Location loc = mask->getLoc();
  SmallVector<Value> ownBounds(bounds);
  for (auto [bound, dim] : llvm::zip(ownBounds, layout.dims)) {
    if (!dim.isSplit())
      continue;
    // A bound far below zero would wrap around.
    bound = rewriter.createOrFold<arith::MaxSIOp>(loc, bound,
                                                  warp.math().constant(0));
    bound =
        arith::SubIOp::create(rewriter, loc, bound, warp.math().offset(dim));
  }
  auto share = vector::CreateMaskOp::create(
      rewriter, loc, layout.shareOf(mask->getResult(0).getType()), ownBounds);
  share->setDiscardableAttrs(mask->getDiscardableAttrDictionary());
  return share;
}

namespace {

/// Before the warp op, it serves the lanes and the region alike.
struct SinkConstant : WarpPattern {
  SinkConstant(const WarpCallbacks &callbacks, PatternBenefit benefit,
               MLIRContext *context)
      : WarpPattern(callbacks, MatchTraitOpTypeTag(),
                    TypeID::get<OpTrait::ConstantLike>(), benefit, context) {}

  Error rewrite(Operation *op, OpenWarp &warp) const override {
    if (Error objection = checkVectorTypes(op))
      return objection;
    warp.rewriter.moveOpBefore(op, warp.op);
    warp.forward(op->getResult(0));
    return Error::success();
  }
};

struct SinkStep : SinkPattern<vector::StepOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::StepOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    Value steps = warp.copyOut(op, layout, {})->getResult(0);
    if (layout.isWhole())
      return steps;
    Value first =
        vector::BroadcastOp::create(warp.rewriter, op.getLoc(), steps.getType(),
                                    warp.math().offset(layout.dims.front()));
    if (layout.dims.front().share() == 1)
      return first;
    return arith::AddIOp::create(warp.rewriter, op.getLoc(), first, steps);
  }
};

struct SinkCreateMask : SinkPattern<vector::CreateMaskOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::CreateMaskOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    auto bounds = llvm::map_to_vector(
        op.getOperands(), [&](Value bound) { return warp.whole(bound); });
    return buildMask(op, bounds, layout, warp);
  }
};

struct SinkConstantMask : SinkPattern<vector::ConstantMaskOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::ConstantMaskOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    if (layout.isWhole())
      return warp.copyOut(op, layout, {})->getResult(0);
    auto bounds = llvm::map_to_vector(op.getMaskDimSizes(), [&](int64_t bound) {
      return warp.math().constant(bound);
    });
    return buildMask(op, bounds, layout, warp);
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpGeneratorPatterns(RewritePatternSet &patterns,
                                         const WarpCallbacks &callbacks,
                                         PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkConstant, SinkStep, SinkCreateMask, SinkConstantMask>(
      patterns, callbacks, benefit);
}
