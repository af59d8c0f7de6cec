#include "lib/Passes/FoldAliases/View.h"
#include "lib/Passes/MemoryAccess/AccessPass.h"
#include "lib/Passes/MemoryAccess/Subviews.h"
#include "lib/Passes/Passes.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace lens {

#define GEN_PASS_DEF_FOLDMEMREFALIASES
#include "lib/Passes/Passes.h.inc"

/// In a graph region, views can form a cycle.
constexpr size_t maxViewsPerAccess = 256;

namespace {

struct FoldViewsIntoAccess : AccessPattern {
  using AccessPattern::AccessPattern;

  Expected<bool> rewrite(const Access &access,
                         PatternRewriter &rewriter) const override {
    if (!isView(access.memref().getDefiningOp()))
      return false;
    IndexMath math(access.op());
    SmallVector<AccessPlace, 3> places = {access.place(math)};
    std::string obstacle;
    while (obstacle.empty() && isView(places.back().memref.getDefiningOp())) {
      if (places.size() > maxViewsPerAccess)
        obstacle = formatv("one run folds at most {0} views into an op",
                           maxViewsPerAccess);
      else if (Expected<AccessPlace> next =
                   placeInSource(access, places.back(), math))
        places.push_back(std::move(*next));
      else
        obstacle = toString(next.takeError());
    }
    for (; places.size() > 1; places.pop_back()) {
      Error objection = access.checkMoveTo(places.back());
      if (!objection)
        break;
      obstacle = toString(std::move(objection));
    }

    // Some of the views may fold, and the next one not.
    if (!obstacle.empty())
      (void)rewriter.notifyMatchFailure(access.op(), obstacle);
    if (places.size() == 1)
      return false;
    access.moveTo(places.back(), math, rewriter);
    return true;
  }
};

struct FoldSubviewOfSubview : OpRewritePattern<memref::SubViewOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(memref::SubViewOp outer,
                                PatternRewriter &rewriter) const override {
    auto inner = outer.getSource().getDefiningOp<memref::SubViewOp>();
    if (!inner || inner == outer)
      return failure();
    if (Error objection = verifyTrialRewrite(
            outer, [&](RewriterBase &trial) { compose(inner, outer, trial); }))
      return decline(outer, std::move(objection), rewriter);
    rewriter.replaceOp(outer, compose(inner, outer, rewriter));
    return success();
  }

  static Value compose(memref::SubViewOp inner, memref::SubViewOp outer,
                       OpBuilder &builder) {
    IndexMath math(outer);

    SmallVector<OpFoldResult> offsets = inner.getMixedOffsets();
    SmallVector<OpFoldResult> sizes = inner.getMixedSizes();
    SmallVector<OpFoldResult> steps = inner.getMixedStrides();
    SmallVector<unsigned> innerDims = keptDimsOf(inner);
    for (auto [dim, offset, size, step] :
         llvm::zip_equal(innerDims, outer.getMixedOffsets(),
                         outer.getMixedSizes(), outer.getMixedStrides())) {
      AffineExpr innerStep = math.opaque(steps[dim]);
      offsets[dim] = math.buildMixed(
          math.opaque(offsets[dim]) + math.opaque(offset) * innerStep, builder);
      steps[dim] = math.buildMixed(innerStep * math.opaque(step), builder);
      sizes[dim] = size;
    }

    MemRefType unreduced = memref::SubViewOp::inferResultType(
        inner.getSourceType(), offsets, sizes, steps);
    auto [allStrides, offset] = unreduced.getStridesAndOffset();
    SmallVector<int64_t> strides;
    for (unsigned dim : keptDimsOf(outer))
      strides.push_back(allStrides[innerDims[dim]]);
    MemRefType type = outer.getType();
    if (type.getStridesAndOffset() != std::pair(strides, offset))
      type = MemRefType::Builder(type).setLayout(
          StridedLayoutAttr::get(builder.getContext(), offset, strides));

    auto composed =
        memref::SubViewOp::create(builder, outer.getLoc(), type,
                                  inner.getSource(), offsets, sizes, steps);
    composed->setDiscardableAttrs(outer->getDiscardableAttrDictionary());
    if (type == outer.getType())
      return composed;
    // Terms have cancelled, and left the new type more exact than the old.
    return memref::CastOp::create(builder, outer.getLoc(), outer.getType(),
                                  composed);
  }
};

struct FoldMemRefAliases
    : AccessPass<impl::FoldMemRefAliasesBase<FoldMemRefAliases>,
                 populateFoldMemRefAliasPatterns, isView> {
  using AccessPass::AccessPass;
};

} // namespace

void populateFoldMemRefAliasPatterns(RewritePatternSet &patterns) {
  AccessPattern::addTo<FoldViewsIntoAccess>(patterns);
  patterns.add<FoldSubviewOfSubview>(patterns.getContext());
}

} // namespace lens
