#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace lens::bounds {

constexpr int64_t visitsPerOp = 20;
constexpr int64_t spareVisits = 20'000;
constexpr Wide maxElementsInMemory = Wide{1} << 62;

Analysis::Analysis(Operation *root) { visitOpaqueRegions(root); }

void Analysis::visit(Operation *op) {
  --visitsLeft;
  recordGuardedUses(op);
  recordAccess(op);
  if (isa<scf::ForOp, affine::AffineForOp>(op))
    return visitFor(op);
  if (isa<scf::ParallelOp, scf::ForallOp, affine::AffineParallelOp>(op))
    return visitParallel(op);
  if (isa<scf::WhileOp>(op))
    return visitWhile(op);
  if (isa<scf::IfOp, affine::AffineIfOp, scf::IndexSwitchOp,
          scf::ExecuteRegionOp, memref::AllocaScopeOp>(op))
    return visitChoice(op);
  if (isa<gpu::LaunchOp>(op))
    return visitLaunch(op);
  if (isa<arith::SelectOp>(op) && op->getOperand(0).getType().isInteger(1))
    return visitSelect(op);
  recordExit(op);
  if (isa<cf::AssertOp>(op))
    return assume(op->getOperand(0), true, op);

  visitOpaqueRegions(op);
  VarId first = solver.size();
  bool needsRanges = false;
  for (Slot slot : slotsOf(op->getResultTypes())) {
    VarId var = define(op->getResult(slot.position), slot.dim);
    if (slot.dim) {
      defineSize(op, var);
      continue;
    }
    needsRanges |= defineScalar(op, var);
  }
  if (needsRanges)
    inferRanges(op);
  finishDefinitions(first);
}

void Analysis::visitOps(Block &block) {
  for (Operation &op : block)
    visit(&op);
}

/// The width that the data layout of `op` itself gives to `index`, if any. An
/// unregistered op may be the module of somebody's dialect.
static std::optional<unsigned> declaredIndexWidth(Operation *op) {
  DataLayoutSpecInterface spec;
  if (auto module = dyn_cast<ModuleOp>(op))
    spec = module.getDataLayoutSpec();
  else if (auto scope = dyn_cast<DataLayoutOpInterface>(op))
    spec = scope.getDataLayoutSpec();
  else if (!op->isRegistered())
    spec = op->getAttrOfType<DataLayoutSpecInterface>("dlti.dl_spec");
  if (!spec)
    return std::nullopt;
  // All widths above 64 are treated alike.
  for (DataLayoutEntryInterface entry : spec.getSpecForType<IndexType>())
    if (auto width = dyn_cast<IntegerAttr>(entry.getValue()))
      return std::max<uint64_t>(width.getValue().getLimitedValue(128), 1);
  return std::nullopt;
}

/// For regions of unknown control flow. Facts about outer values hold in them.
void Analysis::visitOpaqueRegions(Operation *op) {
  if (op->getNumRegions() == 0)
    return;
  bool isFunction = isa<FunctionOpInterface>(op);
  Solver::Scope scope(solver);
  llvm::SaveAndRestore outerAxes(launchAxes);
  llvm::SaveAndRestore outerWidth(indexWidth,
                                  declaredIndexWidth(op).value_or(indexWidth));
  if (isFunction || !op->getParentOp()) {
    visitsLeft = spareVisits;
    op->walk([&](Operation *) { visitsLeft += visitsPerOp; });
    defineKernelIds(op);
  }
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    defineUnknown(region.getArguments(), isFunction
                                             ? UnboundedReason::Kind::Input
                                             : UnboundedReason::Kind::NoModel);
    Solver::Scope regionScope(solver);
    visitRegion(region);
  }
}

/// A conditional call may be an assertion that does not use `cf.assert`.
void Analysis::recordExit(Operation *op) {
  bool isConditionalCall =
      isa<CallOpInterface>(op) && (op->getParentOfType<scf::IfOp>() ||
                                   op->getParentOfType<affine::AffineIfOp>());
  if (!isConditionalCall && !isa<cf::AssertOp>(op) &&
      !op->getName().getStringRef().ends_with("trap"))
    return;
  if (auto function = op->getParentOfType<FunctionOpInterface>())
    firstExits.try_emplace(
        function, function.getFunctionBody().findAncestorOpInRegion(*op));
}

/// Compares only the ends that are shown to the user.
static bool looksNarrower(Interval range, const Variable &variable) {
  auto [isOpenBelow, isOpenAbove] = variable.openEnds(range);
  return (!isOpenBelow && range.min != variable.definedRange.min) ||
         (!isOpenAbove && range.max != variable.definedRange.max);
}

void Analysis::recordGuardedUses(Operation *op) {
  guardedUses.erase(op);
  if (!solver.hasAssumptions() || solver.isDead())
    return;
  for (Value operand : op->getOperands()) {
    std::optional<VarId> var =
        operand.getType().isIntOrIndex() ? find(operand) : std::nullopt;
    if (!var || solver[*var].isWide())
      continue;
    Knowledge known = solver.knowledgeOf(*var);
    if (looksNarrower(known.range, solver[*var]) ||
        known.relations.size() != solver[*var].definedRelations)
      guardedUses[op].emplace_back(*var, std::move(known));
  }
}

std::optional<VarId> Analysis::find(Value value,
                                    std::optional<int64_t> dim) const {
  // An entry outlives its variable when a loop is walked again.
  auto found = variableOf.find({value, dim.value_or(-1)});
  if (found == variableOf.end() || found->second >= solver.size() ||
      solver[found->second].value != value || solver[found->second].dim != dim)
    return std::nullopt;
  return found->second;
}

/// Whether each step along `dim` leads to more memory, unless the memref is
/// empty. A stride of 0 does not, and a tensor may never be stored.
static bool takesMemory(Type type, int64_t dim) {
  auto memref = dyn_cast<MemRefType>(type);
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!memref || llvm::is_contained(memref.getShape(), 0) ||
      failed(memref.getStridesAndOffset(strides, offset)))
    return false;
  return memref.getLayout().isIdentity() ||
         (ShapedType::isStatic(strides[dim]) && strides[dim] != 0);
}

VarId Analysis::define(Value value, std::optional<int64_t> dim) {
  VarId var =
      solver.add(value, dim, dim ? indexWidth : widthOf(value.getType()));
  // Another dynamic size may be 0.
  if (dim && takesMemory(value.getType(), *dim) &&
      cast<MemRefType>(value.getType()).getNumDynamicDims() == 1)
    solver.narrow(var, {0, maxElementsInMemory}, nullptr);
  return variableOf[{value, dim.value_or(-1)}] = var;
}

void Analysis::limitSizesIfNotEmpty(Value shaped, Operation *cause) {
  auto dims = llvm::seq(cast<ShapedType>(shaped.getType()).getRank());
  for (int64_t dim : dims)
    if (solver.minimum(formOf(shaped, dim)).value < 1)
      return;
  for (int64_t dim : dims)
    if (takesMemory(shaped.getType(), dim))
      solver.assumeNonNegative(
          Linear(maxElementsInMemory) - formOf(shaped, dim), cause);
}

void Analysis::defineUnknown(ValueRange values, UnboundedReason::Kind why) {
  for (Slot slot : slotsOf(values.getTypes()))
    solver[define(values[slot.position], slot.dim)].whyUnbounded.kind = why;
}

void Analysis::equate(VarId var, const Linear &form, Operation *cause,
                      bool isExact) {
  if (!form.isValid())
    return;
  Variable &variable = solver[var];
  Linear modular = solver.expandModular(form, variable.width);
  Linear sum(form.constant());
  for (auto [term, factor] : form.terms())
    sum = sum + (solver[term].hasSumFor(variable.width) ? solver[term].sum
                                                        : Linear::of(term)) *
                    factor;
  if (llvm::all_of(sum.terms(), [&](Linear::Term term) {
        return solver[term.var].value && !solver[term.var].dim;
      }))
    variable.sum = sum;

  // Steps on the way may wrap around, so long as the whole sum does not.
  for (const Linear &candidate : {form, modular}) {
    Estimate min = solver.minimum(candidate);
    Estimate max = solver.maximum(candidate);
    if (!isExact && !variable.typeRange().contains({min.value, max.value}))
      continue;
    variable.exact = solver.expand(candidate);
    variable.congruence = solver.congruence(candidate);
    solver.narrow(var, false, min, cause);
    solver.narrow(var, true, max, cause);
    return;
  }
  variable.congruence = solver.congruence(form).wrapped(variable.width);
  variable.whyUnbounded = {UnboundedReason::Kind::Wraps, variable.value};
}

void Analysis::finishDefinitions(VarId first) {
  for (VarId var : llvm::seq(first, solver.size())) {
    Variable &variable = solver[var];
    if (variable.known.range.isConstant() && !variable.isWide())
      variable.congruence = Congruence::exactly(variable.known.range.min);
    variable.definedRange = variable.known.range;
    variable.definedRelations = variable.known.relations.size();
  }
}

unsigned Analysis::widthOf(Type integerOrIndex) const {
  return integerOrIndex.isIndex()
             ? indexWidth
             : ConstantIntRanges::getStorageBitwidth(integerOrIndex);
}

Linear Analysis::formOfIndex(int64_t constant) const {
  return llvm::isIntN(indexWidth, constant) ? constant : Linear::invalid();
}

Linear Analysis::formOf(OpFoldResult value) {
  if (auto attribute = dyn_cast<Attribute>(value))
    return formOfIndex(cast<IntegerAttr>(attribute).getValue().getSExtValue());
  return formOf(cast<Value>(value), std::nullopt);
}

Linear Analysis::formOf(Value value, std::optional<int64_t> dim) {
  if (dim) {
    auto type = dyn_cast<ShapedType>(value.getType());
    if (!type || !type.hasRank() || *dim >= type.getRank())
      return Linear::invalid();
    if (!type.isDynamicDim(*dim))
      return formOfIndex(type.getDimSize(*dim));
  } else if (slotsOf(value.getType()).empty() ||
             !value.getType().isIntOrIndex()) {
    return Linear::invalid();
  }
  // In a graph region, or in code that is never reached, a use may come first.
  std::optional<VarId> found = find(value, dim);
  VarId var = found ? *found : define(value, dim);
  if (solver[var].isWide())
    return Linear::invalid();
  return solver[var].exact.isConstant() ? solver[var].exact : Linear::of(var);
}

Linear Analysis::formOf(AffineExpr expression, unsigned dimCount,
                        ArrayRef<Linear> operands, Operation *cause) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return formOfIndex(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return operands[dimCount + symbol.getPosition()];

  auto binary = cast<AffineBinaryOpExpr>(expression);
  Linear left = formOf(binary.getLHS(), dimCount, operands, cause);
  Linear right = formOf(binary.getRHS(), dimCount, operands, cause);
  AffineExprKind kind = binary.getKind();
  if (kind == AffineExprKind::Add)
    return left + right;
  if (kind == AffineExprKind::Mul && !constantOf(right))
    std::swap(left, right);
  Linear result = Linear::invalid();
  std::optional<Wide> constant = constantOf(right);
  if (constant && kind == AffineExprKind::Mul)
    result = left * *constant;
  else if (constant > 0 && kind == AffineExprKind::CeilDiv)
    result = solver.quotient(left + (*constant - 1), *constant, cause);
  else if (constant > 0 && kind == AffineExprKind::FloorDiv)
    result = solver.quotient(left, *constant, cause);
  else if (constant > 0)
    result = left - solver.quotient(left, *constant, cause) * *constant;
  return result.isValid() ? result : approximate(kind, left, right, cause);
}

Linear Analysis::approximate(AffineExprKind kind, const Linear &left,
                             const Linear &right, Operation *cause) {
  Interval a = solver.range(left);
  Interval b = solver.range(right);
  // A divisor that is not positive is undefined.
  Interval divisor = b.meet({1, infinity});
  if (kind != AffineExprKind::Mul && divisor.isEmpty())
    return Linear::invalid();
  VarId var = solver.add(nullptr, std::nullopt, 64);
  solver[var].whyUnbounded = {UnboundedReason::Kind::NoModel,
                              cause->getNumResults() > 0 ? cause->getResult(0)
                                                         : Value()};
  if (kind == AffineExprKind::Mul) {
    solver[var].congruence = solver.congruence(left) * solver.congruence(right);
    solver.narrow(var, a * b, cause);
  } else if (kind == AffineExprKind::Mod) {
    solver.narrow(var, {0, a.min >= 0 ? a.max : infinity}, cause);
    solver.addLimit(var, true, right - 1, cause);
  } else {
    auto divide = kind == AffineExprKind::FloorDiv ? floorDiv : ceilDiv;
    solver.narrow(var,
                  {divide(a.min, a.min < 0 ? divisor.min : divisor.max),
                   divide(a.max, a.max < 0 ? divisor.max : divisor.min)},
                  cause);
  }
  return Linear::of(var);
}

SmallVector<Linear, 1> Analysis::formsOf(AffineMap map, ValueRange operands,
                                         Operation *cause) {
  auto inputs = llvm::map_to_vector(
      operands, [&](Value operand) { return formOf(operand); });
  return llvm::map_to_vector<1>(map.getResults(), [&](AffineExpr result) {
    return formOf(result, map.getNumDims(), inputs, cause);
  });
}

std::optional<Wide> Analysis::constantOf(const Linear &form) const {
  if (form.isConstant())
    return form.constant();
  Interval range = solver.range(form);
  return range.isConstant() ? std::optional(range.min) : std::nullopt;
}

} // namespace lens::bounds
