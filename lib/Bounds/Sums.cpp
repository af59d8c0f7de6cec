#include "lib/Bounds/Sums.h"
#include "lib/Bounds/Relations.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace lens {

constexpr size_t maxTerms = 8;

Sums::Sums(ArrayRef<NamedValue> values) : values(values) {
  for (auto [position, named] : llvm::enumerate(values))
    positions[named.value] = position;
  for (const NamedValue &named : values)
    if (named.value.getType().isIntOrIndex())
      if (MaybeSum sum = derive(named.value))
        derived[named.value] = std::move(*sum);
}

std::optional<std::string> Sums::ofScalar(Value value) const {
  return derived.contains(value) ? print(lookUp(value)) : std::nullopt;
}

std::optional<std::string> Sums::ofSize(Value shaped, int64_t dim) const {
  return print(deriveSize(shaped, dim));
}

Sums::MaybeSum Sums::addMultiple(MaybeSum a, int64_t factor,
                                 const MaybeSum &b) {
  auto add = [&](int64_t &target, int64_t addend) {
    std::optional<int64_t> result = llvm::checkedMulAdd(factor, addend, target);
    target = result.value_or(0);
    return result.has_value();
  };
  if (!a || !b || !add(a->constant, b->constant))
    return std::nullopt;
  for (auto [position, coefficient] : b->terms)
    if (!add(a->terms[position], coefficient))
      return std::nullopt;
  std::erase_if(a->terms, [](const auto &term) { return term.second == 0; });
  return a->terms.size() <= maxTerms ? a : std::nullopt;
}

Sums::MaybeSum Sums::multiply(const MaybeSum &a, const MaybeSum &b) {
  if (a && a->terms.empty())
    return addMultiple(Sum(), a->constant, b);
  if (b && b->terms.empty())
    return addMultiple(Sum(), b->constant, a);
  return std::nullopt;
}

Sums::MaybeSum Sums::derive(Value value) const {
  Operation *op = value.getDefiningOp();
  if (!op)
    return std::nullopt;
  if (APInt constant; matchPattern(value, m_ConstantInt(&constant))) {
    if (std::optional<int64_t> small = constant.trySExtValue())
      return Sum{*small, {}};
    return std::nullopt;
  }
  auto operand = [&](unsigned index) { return lookUp(op->getOperand(index)); };
  if (isa<arith::AddIOp, index::AddOp>(op))
    return addMultiple(operand(0), 1, operand(1));
  if (isa<arith::SubIOp, index::SubOp>(op))
    return addMultiple(operand(0), -1, operand(1));
  if (isa<arith::MulIOp, index::MulOp>(op))
    return multiply(operand(0), operand(1));
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return evaluate(apply.getMap().getResult(0),
                    {apply.getMap(), apply.getOperands()});
  if (auto size = sizeReadBy(value))
    return deriveSize(size->first, size->second);
  return std::nullopt;
}

Sums::MaybeSum Sums::deriveSize(Value shaped, int64_t dim) const {
  int64_t size = cast<ShapedType>(shaped.getType()).getDimSize(dim);
  if (ShapedType::isStatic(size))
    return Sum{size, {}};
  std::optional<Formula> formula = formulaOfSize(shaped, dim);
  return formula ? evaluate(formula->map.getResult(0), *formula) : std::nullopt;
}

Sums::MaybeSum Sums::evaluate(AffineExpr expression,
                              const Formula &formula) const {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return Sum{constant.getValue(), {}};
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return lookUp(formula.operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return lookUp(
        formula.operands[formula.map.getNumDims() + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expression);
  MaybeSum left = evaluate(binary.getLHS(), formula);
  MaybeSum right = evaluate(binary.getRHS(), formula);
  if (binary.getKind() == AffineExprKind::Add)
    return addMultiple(left, 1, right);
  if (binary.getKind() == AffineExprKind::Mul)
    return multiply(left, right);
  return std::nullopt;
}

Sums::MaybeSum Sums::lookUp(Value value) const {
  if (auto found = derived.find(value); found != derived.end())
    return found->second;
  if (auto found = positions.find(value); found != positions.end())
    return Sum{0, {{found->second, 1}}};
  return std::nullopt;
}

std::optional<std::string> Sums::print(const MaybeSum &sum) const {
  if (!sum || sum->terms.empty())
    return std::nullopt;
  std::string text;
  auto append = [&](int64_t factor, const std::string &name) {
    if (text.empty())
      text += factor < 0 ? "-" : "";
    else
      text += factor < 0 ? " - " : " + ";
    uint64_t magnitude = llvm::AbsoluteValue(factor);
    if (name.empty() || magnitude != 1)
      text += std::to_string(magnitude) + (name.empty() ? "" : " * ");
    text += name;
  };
  for (auto [position, factor] : sum->terms)
    append(factor, values[position].name);
  if (sum->constant != 0)
    append(sum->constant, "");
  return text;
}

} // namespace lens
