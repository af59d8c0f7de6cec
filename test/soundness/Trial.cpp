#include "test/soundness/Trial.h"
#include "lib/Bounds/Describe.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "test/soundness/Claims.h"
#include "test/soundness/Inputs.h"
#include "test/soundness/Run.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace mlir;

namespace lens::soundness {

constexpr int sampledRuns = 100;
constexpr int64_t stepsPerRun = 4000;
/// For the search for a run that confirms a warning.
constexpr int64_t stepsPerSearch = 20'000'000;
constexpr int runsPerSearch = 20'000;

namespace {

/// The least and the greatest that a subject has been.
struct Extent {
  int64_t min = INT64_MAX;
  int64_t max = INT64_MIN;

  bool isEmpty() const { return min > max; }
  void include(Extent other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
  bool operator==(const Extent &) const = default;
};

/// What some runs have shown.
struct Evidence {
  std::vector<Extent> extents;
  llvm::SmallPtrSet<const Claim *, 32> checked;
  llvm::SmallPtrSet<Operation *, 8> accessesReached;
  std::optional<Failure> failure;

  explicit Evidence(const Claims &claims) : extents(claims.subjects.size()) {}

  void include(const Evidence &other) {
    for (auto [extent, more] : llvm::zip_equal(extents, other.extents))
      extent.include(more);
    checked.insert_range(other.checked);
    accessesReached.insert_range(other.accessesReached);
    failure = other.failure;
  }
};

class Trial {
public:
  Trial(Region &body, const Claims &claims, const Inputs &inputs, uint64_t seed)
      : body(body), claims(claims), inputs(inputs), random(seed), seen(claims) {
  }

  Outcome judge() && {
    std::vector<Input> chosen = inputs.all();
    isExhaustive = !chosen.empty();
    if (!isExhaustive)
      for (int left = sampledRuns; left > 0; --left)
        chosen.push_back(inputs.some(random));
    for (const Input &input : chosen)
      if (!seen.failure)
        tryInput(input);
    if (!seen.failure)
      confirmWarnings();

    outcome.counts.add("functions", "exhausted", isExhaustive);
    for (auto [subject, extent] : llvm::zip(claims.subjects, seen.extents))
      record(subject, extent);
    for (const auto &[op, facts] : claims.accesses)
      record(op, facts);
    outcome.failure = seen.failure;
    return std::move(outcome);
  }

private:
  void watch(Operation *op, const Interpreter &in, Evidence &evidence) const {
    if (claims.accesses.contains(op))
      evidence.accessesReached.insert(op);
    auto due = claims.subjectsAt.find(op);
    if (due == claims.subjectsAt.end())
      return;
    for (unsigned position : due->second) {
      const Subject &subject = claims.subjects[position];
      std::optional<int64_t> number = subject.quantity.read(in);
      if (!number)
        continue;
      evidence.extents[position].include({*number, *number});
      for (const Claim &claim : subject.claims) {
        std::optional<DynamicAPInt> sum = claim.sum.evaluate(in);
        if (!sum)
          continue;
        evidence.checked.insert(&claim);
        if (!claim.accepts(*number - *sum) && !evidence.failure)
          evidence.failure = {
              formatv("wrong {0} of a {1}", claim.form, subject.kind),
              formatv("{0} is {1}, which breaks '{2}'", subject.name, *number,
                      claim.text)};
      }
    }
  }

  void tryInput(const Input &input) {
    Evidence evidence(claims);
    Run run = execute(
        body, inputs.arguments(input), stepsPerRun, random,
        [&](Operation *op, const Interpreter &in) { watch(op, in, evidence); });
    outcome.counts.add("runs", run.isDefined()   ? "checked"
                               : run.wasCutShort ? "cut short"
                                                 : "undefined");
    isExhaustive &= !run.wasCutShort && !run.wasRandom;
    badAccesses.insert_range(run.badAccesses);

    // Undefined behaviour also voids the claims that were checked before it.
    if (run.isDefined())
      seen.include(evidence);
    else if (run.finished)
      checkFirstBadAccess(run.badAccesses.front());
    if (seen.failure)
      seen.failure->detail += ", given " + inputs.describe(input);
  }

  static std::string describe(Operation *op) {
    return formatv("{0} on line {1}", op->getName().getStringRef(),
                   differential::lineOf(op->getLoc()));
  }

  void checkFirstBadAccess(Operation *op) {
    if (claims.accesses.lookup(op).verdict == AccessVerdict::InBounds)
      seen.failure = {"wrong 'in bounds'", describe(op) + " is out of bounds"};
  }

  Operation *findUnconfirmedWarning() const {
    for (const auto &[op, facts] : claims.accesses)
      if (facts.verdict == AccessVerdict::OutOfBounds &&
          !badAccesses.contains(op))
        return op;
    return nullptr;
  }

  void confirmWarnings() {
    int64_t steps = 0;
    for (int runs = 0; runs < runsPerSearch && steps < stepsPerSearch &&
                       findUnconfirmedWarning();
         ++runs) {
      Input input = runs % 4 ? inputs.plain(random) : inputs.some(random);
      // Most runs are short, so that there can be many.
      int64_t stepLimit = stepsPerRun * (runs % 31 == 30 ? 250 : 2);
      Run run = execute(body, inputs.arguments(input), stepLimit, random);
      steps += run.steps;
      badAccesses.insert_range(run.badAccesses);
    }
    if (Operation *op = findUnconfirmedWarning())
      seen.failure = {"wrong 'out of bounds'",
                      formatv("no run takes {0} out of bounds: {1}",
                              describe(op),
                              claims.accesses.lookup(op).explanation)};
  }

  void record(const Subject &subject, Extent extent) {
    // Constants would inflate the figures of precision.
    if (extent.isEmpty() || matchPattern(subject.quantity.value, m_Constant()))
      return;
    std::string said;
    for (const Claim &claim : subject.claims) {
      outcome.counts.add(subject.kind, claim.form,
                         seen.checked.contains(&claim));
      said += "; " + claim.text;
    }
    outcome.listing += formatv("{0}: seen in [{1}, {2}]{3}\n", subject.name,
                               extent.min, extent.max, said);
    if (subject.kind != "value")
      return;

    const Bound &bound = subject.bound;
    unsigned width = subject.quantity.width();
    Extent shown{bound.min.value_or(width == 1 ? 0 : llvm::minIntN(width)),
                 bound.max.value_or(width == 1 ? 1 : llvm::maxIntN(width))};
    auto countIn = [&](StringRef row) {
      outcome.counts.add(row, "values");
      outcome.counts.add(row, "shown", bound.hasRange());
      outcome.counts.add(row, "exact", bound.hasRange() && shown == extent);
    };
    countIn("all");
    if (isExhaustive)
      countIn("exhaustive");
  }

  void record(Operation *op, const AccessFacts &facts) {
    // An access that is in bounds need not be so after a bad one.
    bool wasBad =
        facts.verdict != AccessVerdict::InBounds && badAccesses.contains(op);
    if (!wasBad && !seen.accessesReached.contains(op))
      return;
    StringRef fate = wasBad ? "seen bad" : "never bad";
    outcome.counts.add(nameOf(facts.verdict), fate);
    outcome.listing +=
        formatv("{0}: {1}; {2}\n", describe(op), fate, nameOf(facts.verdict));
  }

  Region &body;
  const Claims &claims;
  const Inputs &inputs;
  Random random;
  /// From runs without undefined behaviour.
  Evidence seen;
  /// From all runs.
  llvm::SmallPtrSet<Operation *, 8> badAccesses;
  bool isExhaustive = false;
  Outcome outcome;
};

} // namespace

/// Of the one function, which modules may surround.
static Region *findBody(Operation *op) {
  if (op->getNumRegions() != 1 || op->getRegion(0).empty())
    return nullptr;
  Region &region = op->getRegion(0);
  if (isa<FunctionOpInterface>(op))
    return &region;
  return llvm::hasSingleElement(region.front())
             ? findBody(&region.front().front())
             : nullptr;
}

Outcome runTrial(const std::string &function, uint64_t seed,
                 Falsification falsification) {
  Range whole{0, Offset(function.size())};
  ParsedSlice slice(function, whole);
  if (!slice.module() || !slice.verify(Units::Symbols::Included))
    return {Failure{"invalid IR", slice.takeDiagnostics().front().message}};
  Region *body = findBody(slice.module());
  if (!body)
    return {Failure{"invalid IR", "there must be one function, with a body"}};

  Facts facts = analyzeBounds(slice);
  falsify(facts, falsification);
  Expected<Claims> claims = Claims::from(facts, slice, Text(function));
  if (!claims)
    return {Failure{"unreadable claim", toString(claims.takeError())}};
  Inputs inputs(*body, slice.ownedValues());
  return Trial(*body, *claims, inputs, seed).judge();
}

} // namespace lens::soundness
