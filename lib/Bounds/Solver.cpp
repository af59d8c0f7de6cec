#include "lib/Bounds/Solver.h"

using mlir::Operation;

namespace lens::bounds {

/// The most substitutions for one query. After that, only ranges are used.
constexpr int budgetPerQuestion = 100;
constexpr size_t maxCausesKept = 3;
constexpr size_t maxLimitsTried = 6;

static void extend(Causes &causes, ArrayRef<Operation *> ops) {
  for (Operation *op : ops)
    if (op && causes.size() < maxCausesKept && !llvm::is_contained(causes, op))
      causes.push_back(op);
}

static Causes prepend(Operation *op, const Causes &rest) {
  Causes causes;
  extend(causes, op);
  extend(causes, rest);
  return causes;
}

std::pair<bool, bool> Variable::openEnds(Interval range) const {
  if (width < 64) {
    bool isAll = range.contains(congruence.tighten(typeRange()));
    return {isAll, isAll};
  }
  // Sixteen digits or more are nearly always what is left of the type's limit.
  constexpr Wide vast = Wide{1} << 53;
  if (range.max - range.min < vast && Interval::ofWidth(64).contains(range))
    return {false, false};
  return {range.min < -vast || range.min > vast,
          range.max > vast || range.max < -vast};
}

Solver::Scope::Scope(Solver &solver)
    : solver(solver), undoSize(solver.undo.size()),
      quotientCount(solver.quotientOrder.size()), wasDead(solver.dead) {}

Solver::Scope::~Scope() {
  for (; solver.undo.size() > undoSize; solver.undo.pop_back()) {
    Saved &saved = solver.undo.back();
    solver[saved.var].known = std::move(saved.known);
    solver[saved.var].limits.truncate(saved.limitCount);
  }
  for (; solver.quotientOrder.size() > quotientCount;
       solver.quotientOrder.pop_back())
    solver.quotients.erase(solver.quotientOrder.back());
  solver.dead = wasDead;
}

VarId Solver::add(mlir::Value value, std::optional<int64_t> dim,
                  unsigned width) {
  Variable &variable = variables.emplace_back();
  variable.value = variable.whyUnbounded.value = value;
  variable.dim = dim;
  variable.width = width;
  variable.known.range = variable.definedRange = variable.typeRange();
  return size() - 1;
}

template <typename FormOf>
static Linear substitute(const Linear &form, FormOf formOf) {
  if (!form.isValid())
    return form;
  Linear result(form.constant());
  for (Linear::Term term : form.terms()) {
    const Linear &replacement = formOf(term.var);
    result =
        result + (replacement.isValid() ? replacement : Linear::of(term.var)) *
                     term.factor;
  }
  return result;
}

Linear Solver::expand(const Linear &form) const {
  return substitute(
      form, [&](VarId var) -> const Linear & { return variables[var].exact; });
}

Linear Solver::expandModular(const Linear &form, unsigned width) const {
  return substitute(form, [&](VarId var) -> const Linear & {
    return variables[var].hasSumFor(width) ? variables[var].sum
                                           : variables[var].exact;
  });
}

Congruence Solver::congruence(const Linear &form) const {
  // Terms may cancel, as in `n - n % 4`.
  Congruence plain = plainCongruence(form);
  Congruence related = plainCongruence(expand(form));
  return plain.join(related) == plain ? related : plain;
}

Congruence Solver::plainCongruence(const Linear &form) const {
  if (!form.isValid())
    return {};
  Congruence result = Congruence::exactly(form.constant());
  for (Linear::Term term : form.terms())
    result = result +
             variables[term.var].congruence * Congruence::exactly(term.factor);
  return result;
}

Estimate Solver::plainMaximum(const Linear &form) const {
  if (!form.isValid())
    return {infinity, {}};
  Estimate total{form.constant(), {}};
  for (Linear::Term term : llvm::reverse(form.terms())) {
    const Knowledge &known = variables[term.var].known;
    total.value +=
        term.factor * (term.factor > 0 ? known.range.max : known.range.min);
    extend(total.causes, term.factor > 0 ? known.maxCauses : known.minCauses);
  }
  return total;
}

Estimate Solver::maximize(const Linear &form, int &budget) const {
  // A single variable's range already reflects its limits, unless a condition
  // has been assumed.
  if (form.terms().empty() || --budget < 0 ||
      (form.terms().size() == 1 && !hasAssumptions()))
    return plainMaximum(form);

  auto [var, factor] = form.terms().back();
  const Variable &variable = variables[var];
  Linear rest = form.without(var);
  Estimate best = plainMaximum(Linear::of(var) * factor);
  Estimate ofRest = maximize(rest, budget);
  best.value += ofRest.value;
  extend(best.causes, ofRest.causes);

  for (const Limit &limit :
       llvm::reverse(ArrayRef(variable.limits).take_back(maxLimitsTried))) {
    if (limit.isUpper != (factor > 0))
      continue;
    Estimate scaled =
        maximize(rest * limit.divisor + limit.form * factor, budget);
    if (scaled.value < infinity &&
        floorDiv(scaled.value, limit.divisor) < best.value)
      best = {floorDiv(scaled.value, limit.divisor),
              prepend(limit.cause, scaled.causes)};
  }
  if (!variable.alternatives.empty()) {
    Estimate worst{-infinity, {}};
    for (const Linear &alternative : variable.alternatives)
      if (Estimate one = maximize(rest + alternative * factor, budget);
          one.value > worst.value)
        worst = one;
    if (worst.value < best.value)
      best = {worst.value,
              prepend(variable.value.getDefiningOp(), worst.causes)};
  }
  best.value = plainCongruence(form).roundDown(best.value);
  return best;
}

Estimate Solver::maximum(const Linear &form) const {
  int budget = budgetPerQuestion;
  Estimate plain = plainMaximum(form);
  if (form.terms().empty())
    return plain;
  Estimate related = maximize(expand(form), budget);
  return related.value < plain.value ? related : plain;
}

Estimate Solver::minimum(const Linear &form) const {
  Estimate negated = maximum(-form);
  return {-negated.value, std::move(negated.causes)};
}

Knowledge Solver::knowledgeOf(VarId var) const {
  Knowledge known = variables[var].known;
  if (!hasAssumptions() || known.range.isConstant())
    return known;
  auto [min, minCauses] = minimum(Linear::of(var));
  auto [max, maxCauses] = maximum(Linear::of(var));
  if (min <= max)
    known = {{min, max}, minCauses, maxCauses, known.relations};
  return known;
}

Linear Solver::quotient(const Linear &dividend, Wide divisor,
                        Operation *cause) {
  Linear rest = expand(dividend);
  if (!rest.isValid() || !(Linear::of(0) * divisor).isValid())
    return Linear::invalid();
  // Multiples of the divisor come out of the division as they are.
  Linear whole(floorDiv(rest.constant(), divisor));
  for (Linear::Term term : rest.terms())
    if (term.factor % divisor == 0)
      whole = whole + Linear::of(term.var) * (term.factor / divisor);
  rest = rest - whole * divisor;

  Estimate min = minimum(rest);
  Estimate max = maximum(rest);
  Interval range{floorDiv(min.value, divisor), floorDiv(max.value, divisor)};
  if (!rest.isValid() || range.isEmpty() ||
      !Interval::ofWidth(64).contains(range))
    return Linear::invalid();
  if (range.isConstant())
    return whole + range.min;

  auto [entry, isNew] = quotients.try_emplace(
      {rest.terms().vec(), rest.constant(), divisor}, size());
  if (isNew) {
    quotientOrder.push_back(entry->first);
    Variable &variable = variables[add(nullptr, std::nullopt, 64)];
    variable.known = {
        range, prepend(cause, min.causes), prepend(cause, max.causes), {}};
    variable.dividend = rest;
    variable.divisor = divisor;
    variable.whyUnbounded = variables[rest.terms().back().var].whyUnbounded;
    // What is cut off is known if the dividend's stride is a multiple of the
    // divisor.
    Congruence steps = congruence(rest);
    Interval cutOff =
        (steps + Congruence(divisor, 0)).tighten({0, divisor - 1});
    variable.limits = {{true, rest - cutOff.min, divisor, cause},
                       {false, rest - cutOff.max, divisor, cause}};
    if (steps.modulus() % divisor == 0)
      variable.congruence = {steps.modulus() / divisor,
                             floorDiv(steps.remainder(), divisor)};
  }
  return whole + Linear::of(entry->second);
}

void Solver::narrow(VarId var, bool isUpper, const Estimate &limit,
                    Operation *cause) {
  Knowledge &known = variables[var].known;
  Interval narrowed = variables[var].congruence.tighten(
      known.range.meet(isUpper ? Interval{-infinity, limit.value}
                               : Interval{limit.value, infinity}));
  // Only in code that never runs, or for poison, do the limits cross.
  if (narrowed.isEmpty())
    return;
  if (isUpper ? limit.value < known.range.max : limit.value > known.range.min)
    (isUpper ? known.maxCauses : known.minCauses) =
        prepend(cause, limit.causes);
  known.range = narrowed;
}

void Solver::narrow(VarId var, Interval range, Operation *cause) {
  if (range.meet(variables[var].known.range).isEmpty())
    return;
  narrow(var, false, {range.min, {}}, cause);
  narrow(var, true, {range.max, {}}, cause);
}

void Solver::addLimit(VarId var, bool isUpper, const Linear &form,
                      Operation *cause) {
  narrow(var, isUpper, isUpper ? maximum(form) : minimum(form), cause);
  if (Linear atoms = expand(form); !atoms.isConstant() && atoms.precedes(var))
    variables[var].limits.push_back({isUpper, atoms, 1, cause});
}

void Solver::inheritWhyUnbounded(VarId var, const Linear &form) {
  for (Linear::Term term : form.terms())
    if (variables[term.var].openEnds() != std::pair(false, false))
      variables[var].whyUnbounded = variables[term.var].whyUnbounded;
}

void Solver::assumeNonNegative(const Linear &form, Operation *cause) {
  if (!form.isValid() || dead || minimum(form).value >= 0)
    return;
  if (maximum(form).value < 0)
    return assumeFalse();
  narrowEachTerm(form, cause);
  Linear atoms = expand(form);
  if (atoms != form)
    narrowEachTerm(atoms, cause);
  if (atoms.terms().size() < 2)
    return;

  auto [var, factor] = atoms.terms().back();
  save(var);
  Linear rest = atoms.without(var);
  variables[var].limits.push_back(factor > 0
                                      ? Limit{false, -rest, factor, cause}
                                      : Limit{true, rest, -factor, cause});
}

void Solver::narrowEachTerm(const Linear &nonNegative, Operation *cause) {
  for (auto [var, factor] : nonNegative.terms()) {
    Estimate rest = maximum(nonNegative.without(var));
    rest.value = factor > 0 ? ceilDiv(-rest.value, factor)
                            : floorDiv(rest.value, -factor);
    save(var);
    narrow(var, factor < 0, rest, cause);
  }
}

void Solver::assumeRelation(VarId var, Relation relation) {
  save(var);
  // In a long chain of branches, keep only the nearest conditions.
  SmallVector<Relation, 0> &relations = variables[var].known.relations;
  if (relations.size() == maxLimitsTried)
    relations.erase(relations.begin());
  relations.push_back(std::move(relation));
}

void Solver::save(VarId var) {
  undo.push_back({var, variables[var].known, variables[var].limits.size()});
}

} // namespace lens::bounds
