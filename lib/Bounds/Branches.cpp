// Choices, and the values that come out of them.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace lens::bounds {

Flow Flow::join(const Flow &other) const {
  Flow joined;
  joined.known = {
      known.range.hull(other.known.range),
      known.range.min <= other.known.range.min ? known.minCauses
                                               : other.known.minCauses,
      known.range.max >= other.known.range.max ? known.maxCauses
                                               : other.known.maxCauses,
      {}};
  joined.congruence = congruence.join(other.congruence);
  joined.ceiling = ceiling;
  return joined;
}

SmallVector<Slot> Analysis::slotsOf(TypeRange types) {
  SmallVector<Slot> slots;
  for (auto [position, type] : llvm::enumerate(types)) {
    // All that we know of an integer is in terms of its signed value.
    if (type.isIndex() ||
        (type.isInteger() && !type.isUnsignedInteger() && !type.isInteger(0)))
      slots.push_back({static_cast<unsigned>(position), std::nullopt});
    else if (isa<MemRefType, RankedTensorType>(type))
      for (auto [dim, size] :
           llvm::enumerate(cast<ShapedType>(type).getShape()))
        if (ShapedType::isDynamic(size))
          slots.push_back({static_cast<unsigned>(position), dim});
  }
  return slots;
}

Flows Analysis::flowsOf(ValueRange senders, TypeRange receivers) {
  Flows flows;
  for (Slot slot : slotsOf(receivers)) {
    Value sender =
        slot.position < senders.size() ? senders[slot.position] : Value();
    Linear form = sender ? formOf(sender, slot.dim) : Linear::invalid();
    auto [min, minCauses] = solver.minimum(form);
    auto [max, maxCauses] = solver.maximum(form);
    Flow &flow = flows.emplace_back();
    flow.known = {
        min <= max ? Interval{min, max} : Interval(), minCauses, maxCauses, {}};
    flow.congruence = solver.congruence(form);
    // At the very end of a type, the next addition would wrap around.
    unsigned width = slot.dim ? indexWidth : widthOf(receivers[slot.position]);
    flow.ceiling = Interval::ofWidth(std::clamp(width, 2U, 64U) - 1);
    flow.exact = solver.expand(form);
    flow.modular = solver.expandModular(form, width);
  }
  return flows;
}

void Analysis::defineJoin(ValueRange receivers, ArrayRef<Flows> incoming,
                          VarId visibleEnd, Operation *cause) {
  VarId first = solver.size();
  for (auto [index, slot] : llvm::enumerate(slotsOf(receivers.getTypes()))) {
    VarId var = define(receivers[slot.position], slot.dim);
    Variable &variable = solver[var];
    if (incoming.empty() || variable.isWide())
      continue;
    Flow joined = incoming.front()[index];
    for (const Flows &flows : incoming) {
      const Flow &flow = flows[index];
      joined = joined.join(flow);
      variable.origins.push_back({flow.modular});
      variable.alternatives.push_back(flow.exact);
    }

    auto isVisible = [&](const Linear &form) {
      return form.precedes(visibleEnd);
    };
    if (!llvm::all_of(variable.alternatives, isVisible))
      variable.alternatives.clear();
    const Linear &modular = variable.origins.front().form;
    if (isVisible(modular) &&
        llvm::all_of(variable.origins, [&](const Origin &origin) {
          return origin.form == modular;
        }))
      equate(var, modular, cause,
             /*isExact=*/!variable.alternatives.empty() &&
                 llvm::all_equal(variable.alternatives) &&
                 variable.alternatives.front() == solver.expand(modular));
    for (const Flows &flows : incoming)
      solver.inheritWhyUnbounded(var, flows[index].exact);
    if (!variable.exact.isValid())
      variable.congruence = joined.congruence;
    solver.narrow(var, false, {joined.known.range.min, joined.known.minCauses},
                  cause);
    solver.narrow(var, true, {joined.known.range.max, joined.known.maxCauses},
                  cause);
  }
  finishDefinitions(first);
}

void Analysis::visitSelect(Operation *op) {
  VarId visibleEnd = solver.size();
  SmallVector<Flows, 2> incoming;
  for (bool isTrue : {true, false}) {
    Solver::Scope scope(solver);
    assume(op->getOperand(0), isTrue, op);
    if (!solver.isDead())
      incoming.push_back(
          flowsOf(op->getOperand(isTrue ? 1 : 2), op->getResultTypes()));
  }
  defineJoin(op->getResults(), incoming, visibleEnd, op);
}

/// For an op that runs one of its regions once, and gives what that yields.
void Analysis::visitChoice(Operation *op) {
  VarId visibleEnd = solver.size();
  SmallVector<Flows, 2> incoming;
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    Solver::Scope scope(solver);
    if (isa<scf::IfOp>(op))
      assume(op->getOperand(0), region.getRegionNumber() == 0, op);
    else if (isa<affine::AffineIfOp>(op))
      assumeInSet(op, region.getRegionNumber() == 0);
    else if (auto choice = dyn_cast<scf::IndexSwitchOp>(op);
             choice && &region != &choice.getDefaultRegion())
      for (Wide sign : {1, -1})
        solver.assumeNonNegative(
            (formOf(choice.getArg(), std::nullopt) -
             formOfIndex(choice.getCases()[&region -
                                           choice.getCaseRegions().begin()])) *
                sign,
            op);
    visitRegion(region);
    if (!solver.isDead())
      incoming.push_back(flowsOf(region.hasOneBlock()
                                     ? region.front().back().getOperands()
                                     : ValueRange(),
                                 op->getResultTypes()));
  }
  defineJoin(op->getResults(), incoming, visibleEnd, op);
}

} // namespace lens::bounds
