#include "lib/Passes/WarpDistribute/Exchange.h"
#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/WarpDistribute/Bits.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace lens::warp {

ExchangeBuffer::ExchangeBuffer(Type type, Location loc, OpBuilder &builder,
                               LaneMath &math, const WarpCallbacks &callbacks)
    : type(type), loc(loc), builder(builder), math(math) {
  auto vector = dyn_cast<VectorType>(type);
  Type element = vector ? vector.getElementType() : type;
  if (vector && isPackedInVectors(element))
    element = builder.getIntegerType(
        std::max<unsigned>(8, llvm::PowerOf2Ceil(bitsIn(element))));
  buffer = cast<TypedValue<MemRefType>>(callbacks.allocate(
      builder, loc, vector ? vector.getShape() : ArrayRef<int64_t>(), element));
}

void ExchangeBuffer::put(Value value) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector) {
    memref::StoreOp::create(builder, loc, value, buffer, ValueRange());
    return;
  }
  if (element() != vector.getElementType())
    value = toBits(builder, loc, value, bitsIn(element()));
  vector::TransferWriteOp::create(builder, loc, value, buffer, startOf(vector),
                                  SmallVector<bool>(vector.getRank(), true));
}

Value ExchangeBuffer::take(Type wanted) {
  auto vector = dyn_cast<VectorType>(wanted);
  if (!vector)
    return memref::LoadOp::create(builder, loc, buffer, ValueRange());
  Value value = vector::TransferReadOp::create(
      builder, loc, vector.clone(element()), buffer, startOf(vector),
      /*padding=*/std::nullopt, SmallVector<bool>(vector.getRank(), true));
  return value.getType() == wanted ? value
                                   : fromBits(builder, loc, value, wanted);
}

SmallVector<Value> ExchangeBuffer::startOf(Type share) {
  return llvm::map_to_vector(
      LaneLayout::between(type, share).dims,
      [&](const LaneLayout::Dim &dim) { return math.offset(dim); });
}

namespace {

/// One element of a whole vector. Positions are row-major.
struct Element {
  Value inWhole;
  /// The lane that holds it, or 0 if all do.
  Value lane;
  Value inShare;
};

} // namespace

static Element locate(Value inWhole, const LaneLayout &layout, Location loc,
                      LaneMath &math) {
  if (layout.isWhole())
    return {inWhole, math.constant(0), inWhole};
  Element element{inWhole, math.constant(0), math.constant(0)};
  auto addTo = [&](Value &sum, Value digit, int64_t weight) {
    sum = math.add(loc, sum, math.multiply(loc, digit, weight));
  };
  int64_t wholeStride = 1, shareStride = 1;
  for (const LaneLayout::Dim &dim : llvm::reverse(layout.dims)) {
    Value index = math.quotient(loc, inWhole, wholeStride);
    if (&dim != &layout.dims.front())
      index = math.remainder(loc, index, dim.size);
    if (dim.isSplit())
      addTo(element.lane, math.quotient(loc, index, dim.share()),
            dim.laneStride);
    if (dim.share() > 1)
      addTo(element.inShare, math.remainder(loc, index, dim.share()),
            shareStride);
    wholeStride *= dim.size;
    shareStride *= dim.share();
  }
  return element;
}

/// Builds a vector of type `to` in a loop over the elements of the whole.
/// `step` takes the flattened `from`, and the flat result so far.
static Value
forEachElement(Value from, Type to, const LaneLayout &layout, Location loc,
               OpBuilder &builder, LaneMath &math,
               function_ref<Value(const Element &, Value, Value)> step) {
  auto type = cast<VectorType>(to);
  int64_t given = cast<VectorType>(from.getType()).getNumElements();
  Value flat = reshape(builder, loc, from, given);
  Value start = ub::PoisonOp::create(
      builder, loc,
      VectorType::get(type.getNumElements(), type.getElementType()));
  Value end = math.constant(std::max(given, type.getNumElements()));
  auto loop = scf::ForOp::create(builder, loc, math.constant(0), end,
                                 math.constant(1), start);
  {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    Element element = locate(loop.getInductionVar(), layout, loc, math);
    scf::YieldOp::create(builder, loc,
                         step(element, flat, loop.getRegionIterArg(0)));
  }
  // What its body needs has been built right before the warp op, maybe later.
  loop->moveBefore(builder.getBlock(), builder.getInsertionPoint());
  return reshape(builder, loc, loop.getResult(0), type.getShape());
}

Value gatherByShuffles(Value share, Type whole, OpBuilder &builder,
                       LaneMath &math, WarpSite &site) {
  Location loc = site.op.getLoc();
  return forEachElement(
      share, whole, LaneLayout::between(whole, share.getType()), loc, builder,
      math, [&](const Element &element, Value own, Value all) -> Value {
        Value offered = vector::ExtractOp::create(
            builder, loc, own, OpFoldResult(element.inShare));
        Value received = site.callbacks.shuffle(builder, loc, offered,
                                                element.lane, site.size);
        return vector::InsertOp::create(builder, loc, received, all,
                                        OpFoldResult(element.inWhole));
      });
}

Value scatterByShuffles(Value whole, Type share, OpBuilder &builder,
                        LaneMath &math, WarpSite &site) {
  Location loc = site.op.getLoc();
  auto broadcast = [&](Value scalar) {
    return site.callbacks.shuffle(builder, loc, scalar, math.constant(0),
                                  site.size);
  };
  if (!isa<VectorType>(share))
    return broadcast(whole);
  LaneLayout layout = LaneLayout::between(whole.getType(), share);
  return forEachElement(
      whole, share, layout, loc, builder, math,
      [&](const Element &element, Value all, Value own) -> Value {
        Value received = broadcast(vector::ExtractOp::create(
            builder, loc, all, OpFoldResult(element.inWhole)));
        Value updated = vector::InsertOp::create(builder, loc, received, own,
                                                 OpFoldResult(element.inShare));
        if (layout.isWhole())
          return updated;
        Value isOurs = arith::CmpIOp::create(
            builder, loc, arith::CmpIPredicate::eq, element.lane, site.laneId);
        return arith::SelectOp::create(builder, loc, isOurs, updated, own);
      });
}

} // namespace lens::warp
