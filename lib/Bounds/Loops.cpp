// Loops: their counters, and the values that they carry.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace lens::bounds {

constexpr unsigned maxWidenings = 8;
constexpr unsigned maxGrowthDepth = 8;

static bool covers(const Flow &assumed, const Flow &found) {
  return assumed.known.range.contains(found.known.range) &&
         assumed.congruence.join(found.congruence) == assumed.congruence;
}

/// Widens each end of the range that still changes, so that iteration ends.
static Flow widen(const Flow &assumed, const Flow &found) {
  Flow widened = assumed.join(found);
  Interval &range = widened.known.range;
  auto lowerEnd = [](Wide needed, Wide ceiling) -> Wide {
    if (needed >= 0 && ceiling < 0)
      return 0;
    return ceiling <= needed ? ceiling : -infinity;
  };
  if (range.min < assumed.known.range.min)
    range.min = lowerEnd(range.min, found.ceiling.min);
  // A flag, or the choice between two buffers, goes no further than 1.
  if (range.max > assumed.known.range.max && range.max != 1)
    range.max = found.ceiling.max >= range.max ? found.ceiling.max : infinity;
  return widened;
}

void Analysis::solveLoop(Flows carried, Iteration iterate) {
  VarId first = solver.size();
  for (unsigned round = 0;; ++round) {
    if (round == maxWidenings || visitsLeft <= 0)
      carried.assign(carried.size(), Flow());
    solver.truncate(first);
    Flows found = iterate(carried, /*isSettled=*/false);
    if (llvm::all_of_zip(carried, found, covers)) {
      // What was found holds too, and may be tighter than what was assumed.
      if (!carried.empty() && visitsLeft > 0) {
        solver.truncate(first);
        iterate(found, /*isSettled=*/true);
      }
      return;
    }
    for (auto [assumed, next] : llvm::zip_equal(carried, found))
      assumed = widen(assumed, next);
  }
}

void Analysis::defineCarried(ValueRange arguments, ArrayRef<Flow> flows,
                             Operation *cause) {
  VarId first = solver.size();
  for (auto [slot, flow] : llvm::zip(slotsOf(arguments.getTypes()), flows)) {
    VarId var = define(arguments[slot.position], slot.dim);
    solver[var].whyUnbounded.kind = UnboundedReason::Kind::Carried;
    solver[var].congruence = flow.congruence;
    solver.narrow(var, false, {flow.known.range.min, flow.known.minCauses},
                  cause);
    solver.narrow(var, true, {flow.known.range.max, flow.known.maxCauses},
                  cause);
  }
  finishDefinitions(first);
}

/// By its definition such a loop ends. Once it is lowered, it wraps around and
/// goes on.
static bool stepsPastItsType(const Counter &counter, unsigned width) {
  if (!counter.lowers[0].isConstant() || !counter.uppers[0].isConstant() ||
      !counter.step.isConstant() || counter.step.constant() <= 0)
    return false;
  Wide lower = counter.lowers[0].constant();
  Wide step = counter.step.constant();
  return lower + (ceilDiv(counter.uppers[0].constant() - lower, step) * step) >
         Interval::ofWidth(width).max;
}

Counter Analysis::counterOf(Operation *loop, unsigned position) {
  if (auto affineFor = dyn_cast<affine::AffineForOp>(loop))
    return {0,
            formsOf(affineFor.getLowerBoundMap(),
                    affineFor.getLowerBoundOperands(), loop),
            formsOf(affineFor.getUpperBoundMap(),
                    affineFor.getUpperBoundOperands(), loop),
            formOfIndex(affineFor.getStepAsInt())};
  if (auto parallel = dyn_cast<affine::AffineParallelOp>(loop))
    return {0,
            formsOf(parallel.getLowerBoundMap(position),
                    parallel.getLowerBoundsOperands(), loop),
            formsOf(parallel.getUpperBoundMap(position),
                    parallel.getUpperBoundsOperands(), loop),
            formOfIndex(parallel.getSteps()[position])};

  auto like = cast<LoopLikeOpInterface>(loop);
  Counter counter{0,
                  {formOf((*like.getLoopLowerBounds())[position])},
                  {formOf((*like.getLoopUpperBounds())[position])},
                  formOf((*like.getLoopSteps())[position])};
  auto forOp = dyn_cast<scf::ForOp>(loop);
  if (!forOp)
    return counter;
  bool isUnderstood =
      forOp.getUnsignedCmp()
          ? isNonNegative(counter.lowers[0]) &&
                isNonNegative(counter.uppers[0]) && isNonNegative(counter.step)
          : !stepsPastItsType(counter, widthOf(forOp.getStep().getType()));
  return isUnderstood ? counter
                      : Counter{0,
                                {Linear::invalid()},
                                {Linear::invalid()},
                                Linear::invalid()};
}

/// Also assumes that the loop runs.
Interval Analysis::defineCounter(Operation *owner, Value value,
                                 Counter counter) {
  Interval span{infinity, infinity};
  for (const Linear &lower : counter.lowers)
    for (const Linear &upper : counter.uppers) {
      Interval one = solver.range(upper - lower);
      span = {std::min(span.min, one.min), std::min(span.max, one.max)};
    }
  for (const Linear &lower : counter.lowers)
    for (const Linear &upper : counter.uppers)
      solver.assumeNonNegative(upper - lower - 1, owner);
  // Loops over all the sizes of a memref run only if it has elements.
  for (const Linear &upper : counter.uppers) {
    Linear atoms = solver.expand(upper);
    for (Linear::Term term : atoms.terms())
      if (solver[term.var].dim)
        limitSizesIfNotEmpty(solver[term.var].value, owner);
  }

  VarId var = counter.var =
      value ? define(value) : solver.add(nullptr, std::nullopt, 64);
  Variable &variable = solver[var];
  variable.isCounter = true;
  counters[owner].push_back(counter);
  // A step that is not positive is undefined.
  Interval step = solver.range(counter.step).meet({1, infinity});
  if (step.isEmpty() || !counter.step.isValid() || counter.lowers.empty())
    return {0, infinity};

  Congruence steps =
      solver.congruence(counter.step).join(Congruence::exactly(0));
  variable.congruence = solver.congruence(counter.lowers.front()) + steps;
  for (const Linear &lower : counter.lowers)
    variable.congruence =
        variable.congruence.join(solver.congruence(lower) + steps);
  for (bool isUpper : {false, true}) {
    for (const Linear &bound : isUpper ? counter.uppers : counter.lowers) {
      // A multiple of 4 that is below another is at least 4 below.
      Congruence distance = solver.congruence(bound) +
                            variable.congruence * Congruence::exactly(-1);
      solver.addLimit(
          var, isUpper,
          isUpper ? bound - distance.tighten({1, infinity}).min : bound, owner);
      variable.known.relations.push_back({isUpper ? "<" : ">=", bound});
      for (Linear::Term term : bound.terms())
        if (auto [below, above] = solver[term.var].openEnds();
            isUpper ? above : below)
          variable.whyUnbounded = solver[term.var].whyUnbounded;
    }
  }
  Interval trips{std::max<Wide>(ceilDiv(span.min, step.max), 0),
                 std::max<Wide>(ceilDiv(span.max, step.min), 0)};
  if (step.isConstant() && step.min > 1 && counter.lowers.size() == 1 &&
      trips.max < Wide{1} << 32)
    solver.addLimit(var, true, counter.lowers[0] + ((trips.max - 1) * step.min),
                    owner);
  finishDefinitions(var);
  return trips;
}

/// How much `form` is more than `carried`, modulo the width.
Interval Analysis::growthOf(const Linear &form, VarId carried,
                            unsigned depth) const {
  for (const Linear &candidate : {form, solver.expand(form)})
    if (candidate.factorOf(carried) == 1)
      return solver.range(candidate.without(carried));
  for (auto [var, factor] : llvm::reverse(form.terms())) {
    if (factor != 1 || var < carried || solver[var].origins.empty() ||
        depth == maxGrowthDepth)
      continue;
    Interval growth{infinity, -infinity};
    for (const Origin &origin : solver[var].origins) {
      growth =
          growth.hull(growthOf(origin.form, carried, depth + 1) + origin.added);
      if (growth == Interval())
        return growth;
    }
    return growth + solver.range(form.without(var));
  }
  return {};
}

/// A loop with one counter. A value that it carries is limited by how much one
/// trip can add, times the number of trips.
class Analysis::ForLoop {
public:
  ForLoop(Analysis &analysis, Operation *op)
      : analysis(analysis), solver(analysis.solver), op(op),
        body(op->getRegion(0).front()),
        arguments(body.getArguments().drop_front()),
        slots(slotsOf(op->getResultTypes())),
        counter(analysis.counterOf(op, 0)),
        initial(analysis.flowsOf(cast<LoopLikeOpInterface>(op).getInits(),
                                 op->getResultTypes())),
        growth(slots.size()) {}

  void run() {
    analysis.solveLoop(initial, [&](const Flows &assumed, bool isSettled) {
      return iterate(assumed, isSettled);
    });
    defineResults();
  }

private:
  Flows iterate(const Flows &assumed, bool isSettled) {
    Solver::Scope scope(solver);
    analysis.counters[op].clear();
    trips = analysis.defineCounter(op, body.getArgument(0), counter);
    Linear tripsDone = isSettled ? countTripsDone() : Linear::invalid();
    VarId first = solver.size();
    analysis.defineCarried(arguments, assumed, op);
    if (isSettled) {
      for (size_t slot : llvm::seq(slots.size()))
        relateToInitial(first + slot, slot, tripsDone, {0, trips.max - 1});
      analysis.finishDefinitions(first);
    }

    analysis.visitOps(body);
    yielded.reset();
    if (solver.isDead())
      return initial;
    yielded = analysis.flowsOf(body.back().getOperands(), op->getResultTypes());
    Flows carried;
    for (size_t slot : llvm::seq(slots.size())) {
      if (!isSettled)
        growth[slot] =
            analysis.growthOf((*yielded)[slot].modular, first + slot);
      Flow &flow = carried.emplace_back(initial[slot].join((*yielded)[slot]));
      Interval reach =
          reachAfter(slot, {0, trips.max - 1}, solver[first + slot]);
      flow.known.range = flow.known.range.meet(reach);
      if (reach != Interval())
        flow.ceiling = reach;
    }
    return carried;
  }

  Linear countTripsDone() {
    std::optional<Wide> step = analysis.constantOf(counter.step);
    if (!(step > 0) || counter.lowers.size() != 1)
      return Linear::invalid();
    return solver.quotient(
        analysis.formOf(body.getArgument(0)) - counter.lowers[0], *step, op);
  }

  /// Where a slot can be after some number of trips, unless it may wrap around.
  Interval reachAfter(size_t slot, Interval count,
                      const Variable &variable) const {
    count.max = std::max(count.min, count.max);
    Interval reach =
        initial[slot].known.range + growth[slot] * count.hull({0, 0});
    if (!Interval::ofWidth(std::min(variable.width, 64U)).contains(reach))
      return {};
    return initial[slot].known.range + growth[slot] * count;
  }

  void relateToInitial(VarId var, size_t slot, const Linear &tripsDone,
                       Interval count) {
    const Flow &start = initial[slot];
    if (solver[var].isWide())
      return;
    if (growth[slot] == Interval{0, 0} || count.max <= 0)
      return analysis.equate(var, start.exact, op);
    bool isExact = reachAfter(slot, count, solver[var]) != Interval();
    if (growth[slot].isConstant()) {
      Congruence before = solver[var].congruence;
      analysis.equate(var, start.exact + tripsDone * growth[slot].min, op,
                      isExact);
      if (before.modulus() > solver[var].congruence.modulus() &&
          solver[var].congruence.modulus() != 0)
        solver[var].congruence = before;
    } else if (isExact) {
      solver.addLimit(var, false, start.exact + tripsDone * growth[slot].min,
                      op);
      solver.addLimit(var, true, start.exact + tripsDone * growth[slot].max,
                      op);
    }
  }

  void defineResults() {
    SmallVector<Flows, 2> incoming;
    if (trips.min == 0)
      incoming.push_back(initial);
    if (yielded) {
      incoming.push_back(*yielded);
      for (Flow &flow : incoming.back())
        flow.exact = flow.modular = Linear::invalid();
    }
    VarId first = solver.size();
    analysis.defineJoin(op->getResults(), incoming, first, op);
    if (!yielded)
      return;

    Linear allTrips =
        trips.isConstant() ? Linear(trips.min) : Linear::invalid();
    for (size_t slot : llvm::seq(slots.size())) {
      VarId var = first + slot;
      solver[var].origins = {{initial[slot].modular, growth[slot] * trips}};
      solver[var].whyUnbounded = {UnboundedReason::Kind::Carried,
                                  solver[var].value};
      solver.narrow(var, reachAfter(slot, trips, solver[var]), op);
      relateToInitial(var, slot, allTrips, trips);
    }
    analysis.finishDefinitions(first);
  }

  Analysis &analysis;
  Solver &solver;
  Operation *op;
  Block &body;
  ValueRange arguments;
  SmallVector<Slot> slots;
  Counter counter;
  Flows initial;
  Interval trips;
  /// What one trip adds to each slot, modulo its width.
  SmallVector<Interval> growth;
  /// Absent if the body never ends a trip.
  std::optional<Flows> yielded;
};

void Analysis::visitFor(Operation *op) { ForLoop(*this, op).run(); }

void Analysis::visitParallel(Operation *op) {
  Block &body = op->getRegion(0).front();
  auto forall = dyn_cast<scf::ForallOp>(op);
  ValueRange outputs = forall ? ValueRange(forall.getOutputs()) : ValueRange();
  auto defineAsOutputs = [&](ValueRange values) {
    defineJoin(values, flowsOf(outputs, values.getTypes()), solver.size(), op);
  };
  {
    Solver::Scope scope(solver);
    counters[op].clear();
    unsigned rank = body.getNumArguments() - outputs.size();
    for (unsigned position : llvm::seq(rank))
      defineCounter(op, body.getArgument(position), counterOf(op, position));
    defineAsOutputs(body.getArguments().drop_front(rank));
    visitOps(body);
  }
  defineAsOutputs(op->getResults());
}

void Analysis::visitWhile(Operation *op) {
  auto loop = cast<scf::WhileOp>(op);
  TypeRange carriedTypes = loop.getInits().getTypes();
  Flows initial = flowsOf(loop.getInits(), carriedTypes);
  VarId visibleEnd = solver.size();
  SmallVector<Flows, 1> leaving;
  solveLoop(initial, [&](const Flows &assumed, bool) {
    Solver::Scope scope(solver);
    defineCarried(loop.getBeforeArguments(), assumed, op);
    visitOps(*loop.getBeforeBody());
    scf::ConditionOp test = loop.getConditionOp();
    leaving.clear();
    {
      Solver::Scope exit(solver);
      assume(test.getCondition(), false, op);
      if (!solver.isDead())
        leaving.push_back(flowsOf(test.getArgs(), op->getResultTypes()));
    }

    assume(test.getCondition(), true, op);
    VarId first = solver.size();
    defineJoin(loop.getAfterArguments(),
               flowsOf(test.getArgs(), op->getResultTypes()), first, op);
    // The names of the first region mean nothing in the second.
    for (VarId var : llvm::seq(first, solver.size()))
      if (!solver[var].sum.precedes(visibleEnd))
        solver[var].sum = Linear::invalid();
    visitOps(*loop.getAfterBody());
    Flows carried = solver.isDead() ? initial
                                    : flowsOf(loop.getYieldOp().getOperands(),
                                              carriedTypes);
    for (auto [flow, start] : llvm::zip_equal(carried, initial))
      flow = start.join(flow);
    return carried;
  });
  defineJoin(op->getResults(), leaving, visibleEnd, op);
}

} // namespace lens::bounds
