#include "lib/Passes/Flatten/FlattenAccess.h"
#include "lib/Passes/Flatten/Layout.h"
#include "lib/Passes/MemoryAccess/AccessPass.h"
#include "lib/Passes/MemoryAccess/Subviews.h"
#include "lib/Passes/Passes.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace lens {

#define GEN_PASS_DEF_FLATTENMEMREF
#include "lib/Passes/Passes.h.inc"

static bool isCast(Operation *op) { return isa<memref::ReinterpretCastOp>(op); }

/// The affine dialect takes the `dim` of an allocation or a subview for a
/// symbol, but not that of a cast. The size itself will do as well.
static void forwardSizes(Value memref, ArrayRef<AffineExpr> sizes,
                         IndexMath &math, RewriterBase &rewriter) {
  for (Operation *user : memref.getUsers()) {
    if (auto cast = dyn_cast<memref::CastOp>(user))
      forwardSizes(cast, sizes, math, rewriter);
    auto dimOp = dyn_cast<memref::DimOp>(user);
    std::optional<int64_t> dim =
        dimOp ? dimOp.getConstantIndex() : std::nullopt;
    if (dim && *dim >= 0 && *dim < std::ssize(sizes))
      rewriter.replaceAllUsesWith(dimOp, math.build(sizes[*dim], rewriter));
  }
}

/// Replaces the memref that `op` makes by a cast of `buffer`.
static Operation *replaceByCast(Operation *op, Value buffer,
                                const Layout &layout, IndexMath &math,
                                RewriterBase &rewriter) {
  Value memref = op->getResult(0);
  auto insert = [&](Operation *added) { return rewriter.insert(added); };
  Operation *replacement =
      insert(createCast(cast<MemRefType>(memref.getType()), buffer, layout,
                        op->getLoc(), math, insert));
  if (!affine::isTopLevelValue(memref))
    forwardSizes(memref, layout.sizes, math, rewriter);
  rewriter.replaceOp(op, replacement);
  return replacement;
}

namespace {

struct FlattenSubview : OpRewritePattern<memref::SubViewOp> {
  using OpRewritePattern::OpRewritePattern;

  LogicalResult matchAndRewrite(memref::SubViewOp subview,
                                PatternRewriter &rewriter) const override {
    if (subview.getSourceType().getRank() <= 1)
      return failure();
    IndexMath math(subview);
    FlatView source =
        getOrBuildFlatView(subview.getSource(), subview, math, rewriter);
    auto offsets = llvm::map_to_vector(
        subview.getMixedOffsets(),
        [&](OpFoldResult offset) { return math.of(offset); });
    Layout layout{
        source.layout.offset + source.layout.distanceTo(offsets), {}, {}};
    SmallVector<OpFoldResult> sizes = subview.getMixedSizes();
    SmallVector<OpFoldResult> steps = subview.getMixedStrides();
    for (unsigned dim : keptDimsOf(subview)) {
      layout.sizes.push_back(math.of(sizes[dim]));
      layout.strides.push_back(source.layout.strides[dim] *
                               math.of(steps[dim]));
    }
    DictionaryAttr attributes = subview->getDiscardableAttrDictionary();
    replaceByCast(subview, source.flat, layout, math, rewriter)
        ->setDiscardableAttrs(attributes);
    return success();
  }
};

template <typename AllocOp>
struct FlattenAllocation : OpRewritePattern<AllocOp> {
  using OpRewritePattern<AllocOp>::OpRewritePattern;

  LogicalResult matchAndRewrite(AllocOp alloc,
                                PatternRewriter &rewriter) const override {
    MemRefType type = alloc.getType();
    if (type.getRank() <= 1)
      return failure();
    IndexMath math(alloc);
    Expected<Layout> layout = layoutOf(alloc, math);
    if (!layout)
      return decline(alloc, layout.takeError(), rewriter);
    Extent extent(*layout, type.getLayout().isIdentity(), math);
    if (IndexMath::constantOf(layout->offset - extent.reachBack).value_or(0) <
        0)
      return rewriter.notifyMatchFailure(
          alloc, "its layout reaches before the start of the buffer");

    std::optional<int64_t> size = IndexMath::constantOf(extent.bufferSize);
    MemRefType flatType = MemRefType::Builder(type)
                              .setShape(size.value_or(ShapedType::kDynamic))
                              .setLayout({});
    SmallVector<Value, 1> dynamicSize;
    if (!size)
      dynamicSize.push_back(math.build(extent.bufferSize, rewriter));
    auto flat = AllocOp::create(rewriter, alloc.getLoc(), flatType, dynamicSize,
                                alloc.getAlignmentAttr());
    flat->setDiscardableAttrs(alloc->getDiscardableAttrDictionary());
    replaceByCast(alloc, flat, *layout, math, rewriter);
    return success();
  }

  static Expected<Layout> layoutOf(AllocOp alloc, IndexMath &math) {
    MemRefType type = alloc.getType();
    bool isIdentity = type.getLayout().isIdentity();
    if (!type.isStrided())
      return because("its layout is not strided");
    Layout layout;
    for (OpFoldResult size : alloc.getMixedSizes())
      layout.sizes.push_back(math.of(size));
    if (isIdentity) {
      layout.offset = math.constant(0);
      layout.strides.assign(type.getRank(), math.constant(1));
      for (int64_t dim = type.getRank() - 1; dim > 0; --dim)
        layout.strides[dim - 1] = layout.strides[dim] * layout.sizes[dim];
      return layout;
    }

    // The symbols of a strided layout are what it leaves dynamic, in this
    // order.
    ValueRange symbols = alloc.getSymbolOperands();
    auto [strides, offset] = type.getStridesAndOffset();
    if (!isa<StridedLayoutAttr>(type.getLayout()) &&
        (ShapedType::isDynamic(offset) || ShapedType::isDynamicShape(strides)))
      return because("its layout is an affine map with dynamic strides. Spell "
                     "it as strided<...>");
    auto take = [&](int64_t inType) {
      if (ShapedType::isStatic(inType))
        return math.constant(inType);
      return math.of(
          OpFoldResult(std::exchange(symbols, symbols.drop_front()).front()));
    };
    layout.offset = take(offset);
    for (int64_t stride : strides)
      layout.strides.push_back(take(stride));
    return layout;
  }
};

struct FlattenMemRef : AccessPass<impl::FlattenMemRefBase<FlattenMemRef>,
                                  populateFlattenMemRefPatterns, isCast> {
  using AccessPass::AccessPass;
};

} // namespace

void populateFlattenMemRefPatterns(RewritePatternSet &patterns) {
  AccessPattern::addTo<FlattenAccess>(patterns);
  patterns.add<FlattenSubview, FlattenAllocation<memref::AllocOp>,
               FlattenAllocation<memref::AllocaOp>>(patterns.getContext());
}

} // namespace lens
