#include "lib/Bounds/Ranges.h"
#include "lib/Bounds/Relations.h"
#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;

namespace lens {
namespace {

/// Upstream's analysis, without the cases in which it crashes or is wrong.
class RangeAnalysis : public dataflow::IntegerRangeAnalysis {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RangeAnalysis)
  using IntegerRangeAnalysis::IntegerRangeAnalysis;

  LogicalResult visitOperation(
      Operation *op,
      ArrayRef<const dataflow::IntegerValueRangeLattice *> operands,
      ArrayRef<dataflow::IntegerValueRangeLattice *> results) override {
    auto apply = dyn_cast<affine::AffineApplyOp>(op);
    bool mayDivideByZero =
        apply && !dividesOnlyByPositiveConstants(apply.getMap());
    // It gets the sign wrong for the lowest number.
    bool mayRoundUpLowest =
        isa<arith::CeilDivSIOp, index::CeilDivSOp>(op) &&
        !operands[0]->getValue().isUninitialized() &&
        operands[0]->getValue().getValue().smin().isMinSignedValue();
    if (!mayDivideByZero && !mayRoundUpLowest)
      return IntegerRangeAnalysis::visitOperation(op, operands, results);
    setAllToEntryStates(results);
    return success();
  }

  /// It takes the bounds of a loop to be signed, and to be single values.
  void visitNonControlFlowArguments(
      Operation *op, const RegionSuccessor &successor,
      ArrayRef<dataflow::IntegerValueRangeLattice *> arguments,
      unsigned firstIndex) override {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    if (loop && !(!isUnsignedLoop(op) && loop.getLoopLowerBounds() &&
                  loop.getLoopUpperBounds() && loop.getLoopSteps()))
      // NOLINTNEXTLINE(bugprone-parent-virtual-call)
      return SparseForwardDataFlowAnalysis::visitNonControlFlowArguments(
          op, successor, arguments, firstIndex);
    IntegerRangeAnalysis::visitNonControlFlowArguments(op, successor, arguments,
                                                       firstIndex);
  }
};

} // namespace

static void narrow(Bound &bound, std::optional<int64_t> min,
                   std::optional<int64_t> max) {
  Bound narrowed = bound;
  if (min)
    narrowed.min = std::max(*min, bound.min.value_or(*min));
  if (max)
    narrowed.max = std::min(*max, bound.max.value_or(*max));
  // Code that never runs can have limits that cross.
  if (!narrowed.min || !narrowed.max || *narrowed.min <= *narrowed.max)
    bound = narrowed;
}

/// The loosest limit of the results of `map`, if each has one.
static std::optional<int64_t> limitOfAll(AffineMap map, ValueRange operands,
                                         bool isLower) {
  if (!dividesOnlyByPositiveConstants(map))
    return std::nullopt;
  SmallVector<int64_t> limits;
  for (unsigned result : llvm::seq(map.getNumResults())) {
    Variable variable(map.getSubMap(result), operands);
    std::optional<int64_t> limit =
        isLower ? lowerBoundOf(variable) : upperBoundOf(variable);
    if (!limit)
      return std::nullopt;
    limits.push_back(*limit);
  }
  return isLower ? *llvm::min_element(limits) : *llvm::max_element(limits);
}

Bound Ranges::ofScalar(Value value) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  Bound bound = fromDataflow(value);
  if (value.getType().isIndex() && !bound.isConstant()) {
    narrow(bound, lowerBoundOf(value), upperBoundOf(value));
    // Upstream limits each of these on one side only.
    if (auto min = value.getDefiningOp<affine::AffineMinOp>())
      narrow(bound, limitOfAll(min.getMap(), min.getOperands(), true), {});
    if (auto max = value.getDefiningOp<affine::AffineMaxOp>())
      narrow(bound, {}, limitOfAll(max.getMap(), max.getOperands(), false));
  }
  return known[value] = bound;
}

Bound Ranges::ofSize(Value shaped, int64_t dim) {
  int64_t size = cast<ShapedType>(shaped.getType()).getDimSize(dim);
  if (ShapedType::isStatic(size))
    return {size, size, {}};
  Bound bound{0, {}, {}};
  Variable variable(shaped, dim);
  narrow(bound, lowerBoundOf(variable), upperBoundOf(variable));
  std::optional<Formula> formula = formulaOfSize(shaped, dim);
  if (formula && formula->operands.size() == 1 &&
      isa<AffineDimExpr, AffineSymbolExpr>(formula->map.getResult(0))) {
    Bound scalar = ofScalar(formula->operands[0]);
    narrow(bound, scalar.min, scalar.max);
  }
  return bound;
}

/// The function around `value`, or else the top module.
static Operation *scopeOf(Value value) {
  Operation *op = value.getParentRegion()->getParentOp();
  while (!isa<FunctionOpInterface>(op) && op->getParentOp())
    op = op->getParentOp();
  return op;
}

Bound Ranges::fromDataflow(Value value) {
  auto [entry, isNew] = solvers.try_emplace(scopeOf(value));
  std::unique_ptr<DataFlowSolver> &solver = entry->second;
  if (isNew) {
    solver = std::make_unique<DataFlowSolver>(
        DataFlowConfig().setInterprocedural(false));
    dataflow::loadBaselineAnalyses(*solver);
    solver->load<RangeAnalysis>();
    if (failed(solver->initializeAndRun(entry->first)))
      solver = nullptr;
  }
  const auto *lattice =
      solver ? solver->lookupState<dataflow::IntegerValueRangeLattice>(value)
             : nullptr;
  if (!lattice || lattice->getValue().isUninitialized())
    return {};

  const ConstantIntRanges &range = lattice->getValue().getValue();
  unsigned width = range.umin().getBitWidth();
  // The limits cross for a value that is always poison.
  if (width == 0 || range.smin().sgt(range.smax()) ||
      range.umin().ugt(range.umax()))
    return {};
  if (width == 1 || (value.getType().isUnsignedInteger() && width < 64)) {
    if (range.umin().isZero() && range.umax().isAllOnes())
      return {};
    return {range.umin().getZExtValue(), range.umax().getZExtValue(), {}};
  }
  if (value.getType().isUnsignedInteger() && range.smin().isNegative())
    return {};

  bool isOpenBelow = range.smin().isMinSignedValue();
  bool isOpenAbove = range.smax().isMaxSignedValue();
  if (isOpenBelow && isOpenAbove)
    return {};
  // Nineteen digits that only repeat the type are noise.
  bool hidesOpenEnd = width >= 64 && range.smin() != range.smax();
  return {
      hidesOpenEnd && isOpenBelow ? std::nullopt : range.smin().trySExtValue(),
      hidesOpenEnd && isOpenAbove ? std::nullopt : range.smax().trySExtValue(),
      {}};
}

} // namespace lens
