#include "lib/Bounds/Evaluator.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/OwningOpRef.h"

using namespace mlir;

namespace lens::bounds {

/// Keeps the cost of one access independent of the length of its function.
constexpr size_t maxValuesComputed = 200;

void Evaluator::choose(VarId counter, Wide value) {
  chosen[counter] = value;
  forgetValues();
}

size_t Evaluator::forgetValues() {
  computed.clear();
  return inputReads;
}

std::optional<Wide> Evaluator::evaluate(const Linear &form) {
  if (!form.isValid())
    return std::nullopt;
  Wide total = form.constant();
  for (auto [var, factor] : form.terms()) {
    std::optional<Wide> value = valueOf(var);
    if (!value)
      return std::nullopt;
    total += factor * *value;
  }
  return total;
}

std::optional<Wide> Evaluator::evaluate(Value value) {
  std::optional<VarId> var = analysis.find(value);
  return var ? valueOf(*var) : std::nullopt;
}

std::optional<Wide> Evaluator::valueOf(VarId var) {
  if (auto found = chosen.find(var); found != chosen.end())
    return found->second;
  if (auto [entry, isNew] = computed.try_emplace(var);
      !isNew || computed.size() > maxValuesComputed)
    return entry->second;
  std::optional<Wide> value = compute(var);
  // A value outside its type would be poison, or an overflow that is undefined.
  if (value && !analysis.solver[var].typeRange().contains({*value, *value}))
    value.reset();
  return computed[var] = value;
}

std::optional<Wide> Evaluator::compute(VarId var) {
  const Variable &variable = analysis.solver[var];
  if (variable.isWide())
    return std::nullopt;
  if (variable.exact.isValid())
    return evaluate(variable.exact);
  if (variable.known.range.isConstant())
    return variable.known.range.min;
  if (std::optional<Wide> dividend = evaluate(variable.dividend))
    return floorDiv(*dividend, variable.divisor);
  if (variable.whyUnbounded.kind == UnboundedReason::Kind::Input &&
      variable.whyUnbounded.value == variable.value && variable.value)
    return readInput(var);
  auto result = dyn_cast_if_present<OpResult>(variable.value);
  return result && !variable.dim ? fold(result) : std::nullopt;
}

Wide Evaluator::readInput(VarId var) {
  const Variable &variable = analysis.solver[var];
  Wide position = cast<BlockArgument>(variable.value).getArgNumber();
  Wide value = sample.scalar + (position * sample.scalarSpread);
  if (variable.dim)
    value = std::max<Wide>(
        sample.size + (((4 * position) + *variable.dim) * sample.sizeSpread),
        1);
  else if (variable.width == 1)
    value = sample.flag ? -1 : 0;
  value = std::clamp(value, variable.typeRange().min, variable.typeRange().max);

  ++inputReads;
  if (!llvm::is_contained(llvm::make_first_range(inputs), var))
    inputs.emplace_back(var, value);
  return value;
}

std::optional<Wide> Evaluator::fold(OpResult result) {
  Operation *op = result.getOwner();
  if (!isa_and_present<arith::ArithDialect, index::IndexDialect,
                       affine::AffineDialect>(op->getDialect()) ||
      op->getNumRegions() > 0 || op->getNumResults() != 1)
    return std::nullopt;
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands()) {
    std::optional<Wide> value = evaluate(operand);
    if (!value)
      return std::nullopt;
    unsigned width = ConstantIntRanges::getStorageBitwidth(operand.getType());
    // A folder gives an index 64 bits, which changes what a negative number is
    // as an unsigned one. A comparison comes out the same.
    if (*value < 0 && analysis.solver[*analysis.find(operand)].width != width &&
        !isa<arith::CmpIOp, index::CmpOp>(op))
      return std::nullopt;
    operands.push_back(IntegerAttr::get(
        operand.getType(),
        APInt(width, static_cast<int64_t>(*value), /*isSigned=*/true)));
  }
  SmallVector<OpFoldResult, 1> folded;
  // A folder may rewrite its op for these operands.
  OwningOpRef<Operation *> copy = op->clone();
  if (failed(copy.get()->fold(operands, folded)) || folded.empty())
    return std::nullopt;
  if (auto same = dyn_cast<Value>(folded.front()))
    return evaluate(same);
  auto constant = dyn_cast<IntegerAttr>(cast<Attribute>(folded.front()));
  return constant ? std::optional<Wide>(constant.getValue().getSExtValue())
                  : std::nullopt;
}

} // namespace lens::bounds
