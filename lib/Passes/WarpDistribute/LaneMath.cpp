#include "lib/Passes/WarpDistribute/LaneMath.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens::warp {

Value LaneMath::constant(int64_t value) {
  Value &known = constants[value];
  if (!known) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(warp);
    known = arith::ConstantIndexOp::create(builder, warp.getLoc(), value);
  }
  return known;
}

Value LaneMath::evaluate(Formula formula) {
  auto [factor, laneStride, pieces] = formula;
  if (pieces == 1)
    return constant(0);
  if (Value known = formulas.lookup(formula))
    return known;
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(warp);
  Location loc = warp.getLoc();
  if (factor != 1) {
    Value value = multiply(loc, evaluate({1, laneStride, pieces}), factor);
    return formulas[formula] = value;
  }
  Value value = quotient(loc, warp.getLaneid(), laneStride);
  if (uint64_t(laneStride * pieces) < warp.getWarpSize())
    value = remainder(loc, value, pieces);
  return formulas[formula] = value;
}

Value LaneMath::piece(const LaneLayout::Dim &dim) {
  return evaluate({1, dim.laneStride, dim.pieces});
}

Value LaneMath::offset(const LaneLayout::Dim &dim) {
  return evaluate({dim.share(), dim.laneStride, dim.pieces});
}

Value LaneMath::add(Location loc, Value lhs, Value rhs) {
  if (matchPattern(lhs, m_Zero()))
    return rhs;
  return builder.createOrFold<arith::AddIOp>(loc, lhs, rhs);
}

Value LaneMath::multiply(Location loc, Value lhs, int64_t rhs) {
  return builder.createOrFold<arith::MulIOp>(loc, lhs, constant(rhs));
}

Value LaneMath::quotient(Location loc, Value lhs, int64_t rhs) {
  return builder.createOrFold<arith::DivUIOp>(loc, lhs, constant(rhs));
}

Value LaneMath::remainder(Location loc, Value lhs, int64_t rhs) {
  return builder.createOrFold<arith::RemUIOp>(loc, lhs, constant(rhs));
}

/// A vector of `type`, if all the elements of `vector` are known to be alike.
static Value resizeSplat(OpBuilder &builder, Location loc, Value vector,
                         VectorType type) {
  if (SplatElementsAttr splat; matchPattern(vector, m_Constant(&splat)))
    return arith::ConstantOp::create(builder, loc, splat.resizeSplat(type));
  if (vector.getDefiningOp<ub::PoisonOp>())
    return ub::PoisonOp::create(builder, loc, type);
  auto broadcast = vector.getDefiningOp<vector::BroadcastOp>();
  if (!broadcast || isa<VectorType>(broadcast.getSourceType()))
    return {};
  return vector::BroadcastOp::create(builder, loc, type, broadcast.getSource());
}

Value reshape(OpBuilder &builder, Location loc, Value vector,
              ArrayRef<int64_t> shape) {
  auto type = cast<VectorType>(vector.getType());
  if (type.getShape() == shape)
    return vector;
  return vector::ShapeCastOp::create(
      builder, loc, VectorType::get(shape, type.getElementType()), vector);
}

// No op takes a slice at a dynamic offset, so this goes element by element.
Value LaneMath::narrow(Location loc, Value share, const LaneLayout &from,
                       const LaneLayout &to) {
  if (from == to)
    return share;
  auto wide = cast<VectorType>(share.getType());
  auto type = VectorType::get(to.shareShape(), wide.getElementType());
  if (Value splat = resizeSplat(builder, loc, share, type))
    return splat;

  SmallVector<int64_t> strides = computeStrides(wide.getShape());
  Value start = constant(0);
  for (auto [before, after, stride] : llvm::zip(from.dims, to.dims, strides))
    if (before != after)
      start = add(loc, start, multiply(loc, offset(after), stride));

  Value flat = reshape(builder, loc, share, wide.getNumElements());
  SmallVector<int64_t> ownStrides = computeStrides(type.getShape());
  SmallVector<Value> elements;
  for (int64_t number : llvm::seq(type.getNumElements())) {
    int64_t distance = linearize(delinearize(number, ownStrides), strides);
    OpFoldResult position = add(loc, start, constant(distance));
    elements.push_back(vector::ExtractOp::create(builder, loc, flat, position));
  }
  Value gathered = vector::FromElementsOp::create(
      builder, loc,
      VectorType::get(type.getNumElements(), type.getElementType()), elements);
  return reshape(builder, loc, gathered, type.getShape());
}

} // namespace lens::warp
