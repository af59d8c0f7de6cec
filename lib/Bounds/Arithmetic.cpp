// What the ops of arith, index and affine do to integers.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens::bounds {

bool Analysis::defineScalar(Operation *op, VarId var) {
  Variable &variable = solver[var];
  if (variable.isWide())
    return true;
  if (APInt constant; matchPattern(variable.value, m_ConstantInt(&constant))) {
    // The attribute of an index has 64 bits, however many the value has.
    if (variable.value.getType().isIndex())
      constant = constant.sextOrTrunc(variable.width);
    // An attribute of another width, as in `llvm.mlir.constant`, may be cut.
    if (constant.getBitWidth() == variable.width)
      equate(var, constant.getSExtValue(), op);
    return false;
  }
  if (defineGpuId(op, var))
    return false;
  if (variable.width == 1) {
    decideComparison(op, var);
  } else if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    equate(var, formsOf(apply.getMap(), apply.getOperands(), op).front(), op);
  } else if (isa<index::SizeOfOp>(op)) {
    equate(var, formOfIndex(indexWidth), op);
  } else if (!defineLinear(op, var) && !defineDivision(op, var) &&
             !defineCast(op, var) && !defineExtreme(op, var) &&
             !defineSizeQuery(op, var) && !defineLinalgIndex(op, var)) {
    askValueBounds(op, var);
    limitByBasis(op, var);
  }
  inheritWhyUnbounded(op, var);
  return !variable.exact.isValid();
}

bool Analysis::defineLinear(Operation *op, VarId var) {
  bool isProduct = isa<arith::MulIOp, index::MulOp>(op);
  bool isShift = isa<arith::ShLIOp, index::ShlOp>(op);
  if (!isProduct && !isShift &&
      !isa<arith::AddIOp, index::AddOp, arith::SubIOp, index::SubOp>(op))
    return false;
  Linear left = formOf(op->getOperand(0));
  Linear right = formOf(op->getOperand(1));
  Linear form =
      isa<arith::SubIOp, index::SubOp>(op) ? left - right : left + right;
  if (isShift) {
    Wide bits = constantOf(right).value_or(-1);
    form = bits >= 0 && bits < solver[var].width ? left * (Wide{1} << bits)
                                                 : Linear::invalid();
  } else if (isProduct) {
    if (!right.isConstant() && constantOf(left))
      std::swap(left, right);
    std::optional<Wide> factor = constantOf(right);
    form = factor ? left * *factor : Linear::invalid();
  }

  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
  bool neverWraps = flags && flags.hasNoSignedWrap();
  if (form.isValid() || !isProduct) {
    equate(var, form, op, neverWraps);
    return true;
  }
  Congruence product = solver.congruence(left) * solver.congruence(right);
  neverWraps |= solver[var].typeRange().contains(solver.range(left) *
                                                 solver.range(right));
  solver[var].congruence =
      neverWraps ? product : product.wrapped(solver[var].width);
  if (!neverWraps)
    solver[var].whyUnbounded.kind = UnboundedReason::Kind::Wraps;
  return true;
}

namespace {

/// A division, a remainder, or a shift or mask that amounts to one.
struct Division {
  enum class Result : uint8_t { Floor, Ceiling, Remainder, Multiple };
  Result result;
  /// Whether the op does something else with a negative dividend.
  bool needsNonNegative;
  /// Gives the divisor for a constant right operand, or something not positive.
  Wide (*divisorFor)(Wide) = [](Wide right) { return right; };
};

} // namespace

static std::optional<Division> asDivision(Operation *op,
                                          std::optional<Wide> right) {
  using enum Division::Result;
  auto shifted = [](Wide bits) {
    return bits >= 0 && bits < 63 ? Wide{1} << bits : 0;
  };
  auto isPowerOfTwo = [](Wide value) {
    return value > 0 && (value & (value - 1)) == 0;
  };
  if (isa<arith::FloorDivSIOp, index::FloorDivSOp>(op))
    return Division{Floor, false};
  if (isa<arith::CeilDivSIOp, index::CeilDivSOp>(op))
    return Division{Ceiling, false};
  if (isa<arith::DivSIOp, arith::DivUIOp, index::DivSOp, index::DivUOp>(op))
    return Division{Floor, true};
  if (isa<arith::CeilDivUIOp, index::CeilDivUOp>(op))
    return Division{Ceiling, true};
  if (isa<arith::RemSIOp, arith::RemUIOp, index::RemSOp, index::RemUOp>(op))
    return Division{Remainder, !(isa<arith::RemUIOp, index::RemUOp>(op) &&
                                 isPowerOfTwo(right.value_or(0)))};
  if (isa<arith::ShRSIOp, arith::ShRUIOp, index::ShrSOp, index::ShrUOp>(op))
    return Division{Floor, isa<arith::ShRUIOp, index::ShrUOp>(op), shifted};
  if (!isa<arith::AndIOp, index::AndOp>(op) || !right)
    return std::nullopt;
  if (isPowerOfTwo(*right + 1))
    return Division{Remainder, false, [](Wide mask) { return mask + 1; }};
  if (isPowerOfTwo(-*right))
    return Division{Multiple, false, [](Wide mask) { return -mask; }};
  return std::nullopt;
}

bool Analysis::defineDivision(Operation *op, VarId var) {
  using enum Division::Result;
  if (op->getNumOperands() != 2 ||
      !isa_and_present<arith::ArithDialect, index::IndexDialect>(
          op->getDialect()))
    return false;
  Linear left = formOf(op->getOperand(0));
  Linear right = formOf(op->getOperand(1));
  std::optional<Wide> constant = constantOf(right);
  std::optional<Division> division = asDivision(op, constant);
  if (!division)
    return false;

  bool isUsual = !division->needsNonNegative || isNonNegative(left);
  Wide divisor = constant ? division->divisorFor(*constant) : 0;
  if (isUsual && divisor > 0) {
    Linear quotient = solver.quotient(
        division->result == Ceiling ? left + (divisor - 1) : left, divisor, op);
    if (division->result == Remainder)
      equate(var, left - quotient * divisor, op);
    else
      equate(var, division->result == Multiple ? quotient * divisor : quotient,
             op);
  } else if (division->result == Remainder && isNonNegative(right) &&
             (isUsual || isa<arith::RemUIOp, index::RemUOp>(op))) {
    solver.narrow(var, {0, infinity}, op);
    solver.addLimit(var, true, right - 1, op);
    solver[var].known.relations.push_back({"<", right});
  }
  return true;
}

bool Analysis::defineCast(Operation *op, VarId var) {
  bool isUnsigned =
      isa<arith::ExtUIOp, arith::IndexCastUIOp, index::CastUOp>(op);
  if (!isUnsigned &&
      !isa<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp, index::CastSOp>(
          op))
    return false;
  Variable &variable = solver[var];
  Linear source = formOf(op->getOperand(0));
  Interval range = solver.range(source);
  unsigned sourceWidth = widthOf(op->getOperand(0).getType());
  if (!variable.typeRange().contains(range) || (isUnsigned && range.min < 0) ||
      sourceWidth == 1) {
    variable.congruence = solver.congruence(source).wrapped(
        std::min(sourceWidth, variable.width));
    return true;
  }
  equate(var, source, op);
  return true;
}

bool Analysis::defineExtreme(Operation *op, VarId var) {
  if (isa<affine::AffineMinOp, affine::AffineMaxOp>(op)) {
    AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
    chooseAmong(var, formsOf(map, op->getOperands(), op),
                isa<affine::AffineMinOp>(op), op);
    return true;
  }
  bool isMin =
      isa<arith::MinSIOp, arith::MinUIOp, index::MinSOp, index::MinUOp>(op);
  if (!isMin &&
      !isa<arith::MaxSIOp, arith::MaxUIOp, index::MaxSOp, index::MaxUOp>(op))
    return false;
  SmallVector<Linear, 2> forms = {formOf(op->getOperand(0)),
                                  formOf(op->getOperand(1))};
  if (isa<arith::MinSIOp, index::MinSOp, arith::MaxSIOp, index::MaxSOp>(op) ||
      (isNonNegative(forms[0]) && isNonNegative(forms[1]))) {
    chooseAmong(var, forms, isMin, op);
    return true;
  }
  for (const Linear &form : forms)
    if (isMin && isNonNegative(form))
      solver.addLimit(var, true, form, op);
  return true;
}

/// The first size of a basis is not in the arithmetic, but limits the result.
void Analysis::limitByBasis(Operation *op, VarId var) {
  if (auto split = dyn_cast<affine::AffineDelinearizeIndexOp>(op)) {
    unsigned digit = cast<OpResult>(solver[var].value).getResultNumber();
    if (digit > 0)
      solver.narrow(var, {0, infinity}, op);
    if (OpFoldResult size = split.getPaddedBasis()[digit])
      solver.addLimit(var, true, formOf(size) - 1, op);
  } else if (auto joined = dyn_cast<affine::AffineLinearizeIndexOp>(op);
             joined && joined.getDisjoint() && joined.hasOuterBound()) {
    Wide product = 1;
    for (OpFoldResult size : joined.getMixedBasis())
      product = saturatingProduct(
          product, std::max<Wide>(solver.maximum(formOf(size)).value, 0));
    solver.narrow(var, {-infinity, product - 1}, op);
  }
}

void Analysis::chooseAmong(VarId var, ArrayRef<Linear> forms, bool isMin,
                           Operation *cause) {
  if (forms.empty())
    return;
  Variable &variable = solver[var];
  variable.congruence = solver.congruence(forms.front());
  for (const Linear &form : forms)
    variable.congruence = variable.congruence.join(solver.congruence(form));

  Estimate farthest{isMin ? infinity : -infinity, {}};
  for (const Linear &form : forms) {
    solver.addLimit(var, isMin, form, cause);
    variable.known.relations.push_back({isMin ? "<=" : ">=", form});
    variable.alternatives.push_back(solver.expand(form));
    Estimate end = isMin ? solver.minimum(form) : solver.maximum(form);
    if (isMin ? end.value < farthest.value : end.value > farthest.value)
      farthest = end;
  }
  solver.narrow(var, !isMin, farthest, cause);
  if (!llvm::all_of(variable.alternatives,
                    [&](const Linear &form) { return form.precedes(var); }))
    variable.alternatives.clear();
}

/// If an op has a model, its operand is the reason why it has no range.
void Analysis::inheritWhyUnbounded(Operation *op, VarId var) {
  if (!isa_and_present<arith::ArithDialect, index::IndexDialect,
                       affine::AffineDialect>(op->getDialect()) ||
      !isMemoryEffectFree(op))
    return;
  bool wraps = solver[var].whyUnbounded.kind == UnboundedReason::Kind::Wraps;
  for (Value operand : op->getOperands()) {
    std::optional<VarId> source = find(operand);
    if (!source)
      continue;
    auto [isOpenBelow, isOpenAbove] = solver[*source].openEnds();
    if (wraps ? isOpenBelow && isOpenAbove : isOpenBelow || isOpenAbove) {
      solver[var].whyUnbounded = solver[*source].whyUnbounded;
      return;
    }
  }
}

} // namespace lens::bounds
