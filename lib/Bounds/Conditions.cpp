// What a condition says about the values that it compares.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens::bounds {

constexpr unsigned maxConditionDepth = 6;

namespace {

struct IntegerComparison {
  enum class Kind : uint8_t { Equal, Unequal, Less, LessOrEqual };
  Kind kind;
  Value left;
  Value right;
  bool isUnsigned = false;
};

} // namespace

/// What holds if `op` gives `isTrue`.
static std::optional<IntegerComparison> asComparison(Operation *op,
                                                     bool isTrue) {
  using enum arith::CmpIPredicate;
  using enum IntegerComparison::Kind;
  std::optional<arith::CmpIPredicate> predicate;
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    predicate = compare.getPredicate();
  else if (auto compare = dyn_cast<index::CmpOp>(op))
    predicate = arith::symbolizeCmpIPredicate(stringifyEnum(compare.getPred()));
  if (!predicate)
    return std::nullopt;

  arith::CmpIPredicate holds =
      isTrue ? *predicate : arith::invertPredicate(*predicate);
  IntegerComparison comparison{holds == eq ? Equal : Unequal, op->getOperand(0),
                               op->getOperand(1)};
  if (holds == eq || holds == ne)
    return comparison;
  comparison.kind =
      llvm::is_contained({slt, sgt, ult, ugt}, holds) ? Less : LessOrEqual;
  comparison.isUnsigned = llvm::is_contained({ult, ule, ugt, uge}, holds);
  if (llvm::is_contained({sgt, sge, ugt, uge}, holds))
    std::swap(comparison.left, comparison.right);
  return comparison;
}

void Analysis::assume(Value condition, bool isTrue, Operation *cause,
                      unsigned depth) {
  using enum IntegerComparison::Kind;
  // As a signed number, true is -1.
  Linear truth = formOf(condition);
  solver.assumeNonNegative(isTrue ? -truth - 1 : truth, cause);
  Operation *op = condition.getDefiningOp();
  if (!op || depth == maxConditionDepth)
    return;
  if (isTrue ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op)) {
    for (Value operand : op->getOperands())
      assume(operand, isTrue, cause, depth + 1);
    return;
  }
  if (isa<arith::XOrIOp>(op) && matchPattern(op->getOperand(1), m_One()))
    return assume(op->getOperand(0), !isTrue, cause, depth + 1);

  std::optional<IntegerComparison> comparison = asComparison(op, isTrue);
  if (!comparison)
    return;
  Linear left = formOf(comparison->left);
  Linear right = formOf(comparison->right);
  if (comparison->isUnsigned) {
    // What is below a number that is not negative is not negative either.
    if (!isNonNegative(right))
      return;
    solver.assumeNonNegative(left, cause);
  }
  Linear excess = right - left;
  if (comparison->kind == Unequal) {
    if (isNonNegative(excess))
      solver.assumeNonNegative(excess - 1, cause);
    else if (isNonNegative(-excess))
      solver.assumeNonNegative(-excess - 1, cause);
    return;
  }
  solver.assumeNonNegative(comparison->kind == Less ? excess - 1 : excess,
                           cause);
  if (comparison->kind == Equal)
    solver.assumeNonNegative(-excess, cause);

  if (left.terms().empty() || right.terms().empty() || left == right)
    return;
  constexpr std::array<std::pair<StringRef, StringRef>, 4> spellings = {
      {{"==", "=="}, {}, {"<", ">"}, {"<=", ">="}}};
  auto [forward, backward] = spellings[llvm::to_underlying(comparison->kind)];
  if (solver[left.terms()[0].var].width > 1) {
    solver.assumeRelation(left.terms()[0].var, {forward, right});
    solver.assumeRelation(right.terms()[0].var, {backward, left});
  }
}

void Analysis::assumeInSet(Operation *affineIf, bool isTrue) {
  IntegerSet set = cast<affine::AffineIfOp>(affineIf).getIntegerSet();
  AffineMap map = AffineMap::get(set.getNumDims(), set.getNumSymbols(),
                                 set.getConstraints(), set.getContext());
  SmallVector<Linear, 0> forms;
  for (auto [form, isEquality] : llvm::zip(
           formsOf(map, affineIf->getOperands(), affineIf), set.getEqFlags())) {
    forms.push_back(form);
    if (isEquality)
      forms.push_back(-form);
  }
  constraints[affineIf] = forms;

  if (isTrue) {
    for (const Linear &form : forms)
      solver.assumeNonNegative(form, affineIf);
    return;
  }
  // Outside of the set, we know which constraint fails only if just one can.
  llvm::erase_if(forms,
                 [&](const Linear &form) { return isNonNegative(form); });
  if (forms.empty())
    solver.assumeFalse();
  else if (forms.size() == 1)
    solver.assumeNonNegative(-forms.front() - 1, affineIf);
}

void Analysis::decideComparison(Operation *op, VarId var) {
  using enum IntegerComparison::Kind;
  for (bool outcome : {true, false}) {
    std::optional<IntegerComparison> comparison = asComparison(op, outcome);
    if (!comparison)
      return;
    Linear left = formOf(comparison->left);
    Linear right = formOf(comparison->right);
    if (comparison->isUnsigned &&
        !(isNonNegative(left) && isNonNegative(right)))
      return;
    Interval excess = solver.range(right - left);
    std::array holds = {excess == Interval{0, 0},
                        excess.min > 0 || excess.max < 0, excess.min > 0,
                        excess.min >= 0};
    if (holds[llvm::to_underlying(comparison->kind)])
      return solver.narrow(var, outcome ? Interval{-1, -1} : Interval{0, 0},
                           op);
  }
}

} // namespace lens::bounds
