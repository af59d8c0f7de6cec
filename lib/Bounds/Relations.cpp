#include "lib/Bounds/Relations.h"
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

static bool hasUnsafeModel(Value value, std::optional<int64_t> dim) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<ShapedDimOpInterface>(op))
    return !sizeReadBy(value);
  // The model of a loop's results takes a trip count to be never negative.
  return !dim && isa_and_present<LoopLikeOpInterface>(op);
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
