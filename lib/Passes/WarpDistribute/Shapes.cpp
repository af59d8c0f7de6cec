// Ops that rearrange elements. Where a lane's share of the result does not come
// from one block of an operand, it computes more and keeps its part.

#include "lib/Passes/WarpDistribute/WarpPattern.h"

using namespace mlir;

namespace lens::warp {

/// `layout`, less the splits of dimensions of which `part` spans only some.
static LaneLayout splitOnlyWhereSpanned(LaneLayout layout, VectorType part) {
  SmallVector<int64_t> sizes(layout.dims.size() - part.getRank(), 1);
  llvm::append_range(sizes, part.getShape());
  for (auto [dim, size] : llvm::zip_equal(layout.dims, sizes))
    if (dim.size != size)
      dim = {dim.size};
  return layout;
}

namespace {

struct SinkBroadcast : SinkPattern<vector::BroadcastOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::BroadcastOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    Value source =
        warp.share(op.getSource(), layout.alignedWith(op.getSourceType()));
    return warp.copyOut(op, layout, source)->getResult(0);
  }
};

struct SinkTranspose : SinkPattern<vector::TransposeOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::TransposeOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    LaneLayout source = layout;
    for (auto [dim, origin] : llvm::zip_equal(layout.dims, op.getPermutation()))
      source.dims[origin] = dim;
    return warp.copyOut(op, layout, warp.share(op.getVector(), source))
        ->getResult(0);
  }
};

struct SinkShapeCast : SinkPattern<vector::ShapeCastOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::ShapeCastOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    if (std::optional<LaneLayout> source =
            layout.reshapedTo(op.getSourceVectorType().getShape()))
      return warp.copyOut(op, layout, warp.share(op.getSource(), *source))
          ->getResult(0);
    auto whole = LaneLayout::whole(op.getType());
    return warp.math().narrow(op.getLoc(), build(op, whole, warp), whole,
                              layout);
  }
};

struct SinkExtractSlice : SinkPattern<vector::ExtractStridedSliceOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::ExtractStridedSliceOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    VectorType sourceType = op.getSourceVectorType();
    LaneLayout coarse = splitOnlyWhereSpanned(layout, sourceType);
    auto copy = cast<vector::ExtractStridedSliceOp>(warp.copyOut(
        op, coarse,
        warp.share(op.getSource(), coarse.alignedWith(sourceType))));
    copy.setSizesAttr(warp.rewriter.getI64ArrayAttr(
        copy.getType().getShape().take_front(op.getSizes().size())));
    return warp.math().narrow(op.getLoc(), copy, coarse, layout);
  }
};

struct SinkInsertSlice : SinkPattern<vector::InsertStridedSliceOp> {
  using SinkPattern::SinkPattern;

  Value build(vector::InsertStridedSliceOp op, const LaneLayout &layout,
              OpenWarp &warp) const override {
    VectorType sliceType = op.getSourceVectorType();
    LaneLayout coarse = splitOnlyWhereSpanned(layout, sliceType);
    Operation *copy = warp.copyOut(
        op, coarse,
        {warp.share(op.getValueToStore(), coarse.alignedWith(sliceType)),
         warp.share(op.getDest(), coarse)});
    return warp.math().narrow(op.getLoc(), copy->getResult(0), coarse, layout);
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpShapePatterns(RewritePatternSet &patterns,
                                     const WarpCallbacks &callbacks,
                                     PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkBroadcast, SinkTranspose, SinkShapeCast, SinkExtractSlice,
              SinkInsertSlice>(patterns, callbacks, benefit);
}
