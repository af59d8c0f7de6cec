#include "lib/Passes/Flatten/Layout.h"
#include "lib/Passes/MemoryAccess/Access.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace lens {

AffineExpr Layout::distanceTo(ArrayRef<AffineExpr> indices) const {
  AffineExpr distance = getAffineConstantExpr(0, offset.getContext());
  for (auto [index, stride] : llvm::zip_equal(indices, strides))
    distance = distance + index * stride;
  return distance;
}

Extent::Extent(const Layout &layout, bool isIdentity, IndexMath &math) {
  AffineExpr zero = math.constant(0);
  AffineExpr one = math.constant(1);
  reachBack = zero;
  if (isIdentity || llvm::is_contained(layout.sizes, zero)) {
    size = bufferSize = std::accumulate(
        layout.sizes.begin(), layout.sizes.end(), one, std::multiplies());
    return;
  }

  AffineExpr reachAhead = zero;
  for (auto [count, stride] : llvm::zip_equal(layout.sizes, layout.strides)) {
    // With no offset, there is nothing below for a negative stride to reach.
    bool isForward = layout.offset == zero && !IndexMath::constantOf(stride);
    AffineExpr back =
        isForward || count == one ? zero : math.max({-stride, zero});
    reachBack = reachBack + (count - 1) * back;
    reachAhead = reachAhead + (count - 1) * (stride + back);
  }
  SmallVector<AffineExpr> factors = {one};
  llvm::append_range(factors, layout.sizes);
  AffineExpr oneIfNotEmpty = math.min(factors);
  size = (reachBack + reachAhead + 1) * oneIfNotEmpty;
  bufferSize = (layout.offset + reachAhead + 1) * oneIfNotEmpty;
}

Operation *createCast(MemRefType type, Value source, const Layout &layout,
                      Location loc, IndexMath &math, IndexMath::Insert insert) {
  OpBuilder detached(type.getContext());
  auto operand = [&](int64_t inType, AffineExpr expression) -> OpFoldResult {
    if (ShapedType::isStatic(inType))
      return detached.getIndexAttr(inType);
    return math.build(expression, insert);
  };
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  OpFoldResult offset = operand(staticOffset, layout.offset);
  SmallVector<OpFoldResult> sizes;
  SmallVector<OpFoldResult> strides;
  for (unsigned dim : llvm::seq<unsigned>(type.getRank())) {
    sizes.push_back(operand(type.getDimSize(dim), layout.sizes[dim]));
    strides.push_back(operand(staticStrides[dim], layout.strides[dim]));
  }
  return memref::ReinterpretCastOp::create(detached, loc, type, source, offset,
                                           sizes, strides);
}

namespace {

/// Inserts ops right after the definition of a memref, but takes those that an
/// earlier rewrite left there if they are equal. Patterns keep no state, so the
/// IR itself is the cache.
class ReusingInserter {
public:
  ReusingInserter(MemRefValue memref, Operation *user, OpBuilder &builder)
      : builder(builder), guard(builder) {
    // A block with no terminator may be a wrapper that holds just one op.
    if (!memref.getParentBlock()->mightHaveTerminator()) {
      setInsertionPointFor(user, builder);
      return;
    }
    builder.setInsertionPointAfterValue(memref);
    if (memref.getDefiningOp())
      return;
    // The arguments of a block share its start, and each has one run of ops.
    for (Operation &op : *memref.getParentBlock()) {
      if (!isa<memref::ExtractStridedMetadataOp, memref::ReinterpretCastOp,
               affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp,
               arith::ConstantOp, arith::AddIOp, arith::MulIOp>(op))
        return;
      if (llvm::is_contained(op.getOperands(), memref)) {
        builder.setInsertionPoint(&op);
        return;
      }
    }
  }

  Operation *operator()(Operation *op) {
    Block::iterator next = builder.getInsertionPoint();
    if (next == builder.getInsertionBlock()->end() ||
        !OperationEquivalence::isEquivalentTo(
            op, &*next, OperationEquivalence::exactValueMatch, nullptr,
            OperationEquivalence::IgnoreLocations))
      return builder.insert(op);
    op->erase();
    builder.setInsertionPointAfter(&*next);
    return &*next;
  }

private:
  OpBuilder &builder;
  OpBuilder::InsertionGuard guard;
};

} // namespace

static Layout readLayout(MemRefValue memref, IndexMath &math,
                         ReusingInserter &inserter) {
  MemRefType type = memref.getType();
  auto [strides, offset] = type.getStridesAndOffset();
  OpFoldResult dynamicOffset;
  SmallVector<OpFoldResult> dynamicSizes(type.getRank());
  SmallVector<OpFoldResult> dynamicStrides(type.getRank());
  if (auto cast = memref.getDefiningOp<memref::ReinterpretCastOp>()) {
    dynamicOffset = cast.getMixedOffsets().front();
    dynamicSizes = cast.getMixedSizes();
    dynamicStrides = cast.getMixedStrides();
  } else if (!type.hasStaticShape() || ShapedType::isDynamicShape(strides) ||
             ShapedType::isDynamic(offset)) {
    OpBuilder detached(type.getContext());
    auto metadata = llvm::cast<memref::ExtractStridedMetadataOp>(
        inserter(memref::ExtractStridedMetadataOp::create(
            detached, memref.getLoc(), memref)));
    dynamicOffset = metadata.getOffset();
    llvm::copy(metadata.getSizes(), dynamicSizes.begin());
    llvm::copy(metadata.getStrides(), dynamicStrides.begin());
  }

  auto read = [&](int64_t inType, OpFoldResult dynamic) {
    return ShapedType::isStatic(inType) ? math.constant(inType)
                                        : math.of(dynamic);
  };
  Layout layout{read(offset, dynamicOffset), {}, {}};
  for (unsigned dim : llvm::seq<unsigned>(type.getRank())) {
    layout.sizes.push_back(read(type.getDimSize(dim), dynamicSizes[dim]));
    layout.strides.push_back(read(strides[dim], dynamicStrides[dim]));
  }
  return layout;
}

FlatView getOrBuildFlatView(MemRefValue memref, Operation *user,
                            IndexMath &math, OpBuilder &builder) {
  ReusingInserter inserter(memref, user, builder);
  MemRefType type = memref.getType();
  Layout layout = readLayout(memref, math, inserter);
  Extent extent(layout, type.getLayout().isIdentity(), math);
  AffineExpr origin = math.abbreviate(extent.reachBack);
  Layout flatLayout{layout.offset - origin, {extent.size}, {math.constant(1)}};

  auto inType = [](AffineExpr value) {
    return IndexMath::constantOf(value).value_or(ShapedType::kDynamic);
  };
  MemRefType flatType = MemRefType::Builder(type)
                            .setShape(inType(extent.size))
                            .setLayout(inType(flatLayout.offset) == 0
                                           ? MemRefLayoutAttrInterface()
                                           : StridedLayoutAttr::get(
                                                 type.getContext(),
                                                 inType(flatLayout.offset), 1));

  // A cast counts from the start of the buffer, whatever its source's layout.
  Value source = memref;
  if (auto cast = memref.getDefiningOp<memref::ReinterpretCastOp>())
    source = cast.getSource();
  if (source.getType() != flatType || !flatType.hasStaticShape() ||
      ShapedType::isDynamic(inType(flatLayout.offset)))
    source = inserter(createCast(flatType, source, flatLayout, memref.getLoc(),
                                 math, inserter))
                 ->getResult(0);
  return {cast<MemRefValue>(source), layout, origin};
}

} // namespace lens
