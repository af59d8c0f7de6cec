#include "lib/Bounds/Relations.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace mlir;
using presburger::BoundType;

namespace lens {

constexpr unsigned maxValuesPerQuestion = 64;

std::optional<std::pair<Value, int64_t>> sizeReadBy(Value scalar) {
  auto dimOp = scalar.getDefiningOp<ShapedDimOpInterface>();
  if (!dimOp)
    return std::nullopt;
  auto type = cast<ShapedType>(dimOp.getShapedValue().getType());
  std::optional<int64_t> dim = getConstantIntValue(dimOp.getDimension());
  if (!dim || !type.hasRank() || *dim < 0 || *dim >= type.getRank())
    return std::nullopt;
  return std::pair(dimOp.getShapedValue(), *dim);
}

bool dividesOnlyByPositiveConstants(AffineMap map) {
  bool isSafe = true;
  map.walkExprs([&](AffineExpr expression) {
    if (!llvm::is_contained({AffineExprKind::Mod, AffineExprKind::FloorDiv,
                             AffineExprKind::CeilDiv},
                            expression.getKind()))
      return;
    auto divisor = dyn_cast<AffineConstantExpr>(
        cast<AffineBinaryOpExpr>(expression).getRHS());
    isSafe &= divisor && divisor.getValue() > 0;
  });
  return isSafe;
}

/// A model is attached to an op, and crashes on those of the op's values that
/// its author did not think of.
static bool hasUnsafeModel(Value value, std::optional<int64_t> dim) {
  Operation *op = value.getDefiningOp();
  if (!op) {
    Operation *owner = value.getParentBlock()->getParentOp();
    return isUnsignedLoop(owner) ||
           !llvm::is_contained({"scf.for", "scf.forall", "gpu.launch"},
                               owner->getName().getStringRef());
  }
  // What holds only where one branch runs would be taken to hold for both.
  if (op->getName().getStringRef() == "scf.if")
    return true;
  if (dim)
    return isa_and_present<arith::ArithDialect>(op->getDialect()) &&
           !isa<arith::SelectOp>(op);
  if (isa<ShapedDimOpInterface>(op))
    return !sizeReadBy(value);
  if (isa<arith::FloorDivSIOp>(op))
    return getConstantIntValue(op->getOperand(1)).value_or(0) <= 0;
  if (auto map = op->getAttrOfType<AffineMapAttr>("map"))
    return !dividesOnlyByPositiveConstants(map.getValue());
  // The model of a loop's results takes a trip count to be never negative.
  return isa<LoopLikeOpInterface>(op);
}

static ValueBoundsConstraintSet::StopConditionFn stopWhereUnsafe() {
  auto seen = std::make_shared<DenseSet<Value>>();
  return [seen](Value value, std::optional<int64_t> dim,
                ValueBoundsConstraintSet &) {
    if (seen->size() < maxValuesPerQuestion)
      seen->insert(value);
    return !seen->contains(value) || hasUnsafeModel(value, dim);
  };
}

std::optional<int64_t> lowerBoundOf(const Variable &variable) {
  return ValueBoundsConstraintSet::computeConstantBound(BoundType::LB, variable,
                                                        stopWhereUnsafe());
}

std::optional<int64_t> upperBoundOf(const Variable &variable) {
  return ValueBoundsConstraintSet::computeConstantBound(
      BoundType::UB, variable, stopWhereUnsafe(), /*closedUB=*/true);
}

std::optional<Formula> formulaOfSize(Value shaped, int64_t dim) {
  Formula formula;
  ValueDimList operands;
  auto isUnsafe = stopWhereUnsafe();
  if (failed(ValueBoundsConstraintSet::computeBound(
          formula.map, operands, BoundType::EQ, Variable(shaped, dim),
          [&](Value value, std::optional<int64_t> valueDim,
              ValueBoundsConstraintSet &constraints) {
            return !valueDim || isUnsafe(value, valueDim, constraints);
          })))
    return std::nullopt;
  for (auto [operand, operandDim] : operands) {
    if (operandDim)
      return std::nullopt;
    formula.operands.push_back(operand);
  }
  return formula;
}

} // namespace lens
