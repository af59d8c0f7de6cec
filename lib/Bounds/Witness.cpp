#include "lib/Bounds/Witness.h"
#include "lib/Bounds/Evaluator.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens::bounds {

constexpr int stepsPerSample = 1500;
constexpr int maxJumps = 16;
constexpr int maxViews = 16;
constexpr Wide maxSweep = 256;
constexpr Wide huge = Wide{1} << 40;

/// Inputs that are small, large, equal and unequal. The safest come first.
constexpr auto samples = std::to_array<Sample>({
    {1, 0, huge, 0, true},
    {0, 1, huge, 0, false},
    {8, 0, 8, 0, true},
    {1, 0, 1, 0, false},
    {64, 64, huge, 1024, true},
    {7, 2, 1000, -7, false},
    {1024, -8, 1024, 64, true},
    {100'000, 0, 100'000, 0, false},
    {-1, 0, 16, 0, true},
});

namespace {

/// On the path to an access: a counter to choose, or a branch to take.
struct PathStep {
  const Counter *counter = nullptr;
  Operation *branch = nullptr;
  bool isThen = false;
};

class Search {
public:
  enum class Outcome : uint8_t { Unreached, Safe, Found, Unknown };

  Search(const Analysis &analysis, const AccessRecord &record,
         ArrayRef<PathStep> path, const Sample &sample)
      : analysis(analysis), record(record), path(path),
        evaluator(analysis, sample) {}

  /// Tries the ends of all counters. Under a condition, the fault may lie
  /// between them, so each counter in turn is also swept.
  Outcome run() {
    follow(path);
    if (llvm::any_of(path, std::mem_fn(&PathStep::branch)))
      for (const PathStep &step : llvm::reverse(path))
        if ((swept = step.counter))
          follow(path);
    return outcome;
  }

  bool usedInputs() const { return !evaluator.inputsUsed().empty(); }

  Witness witness = {};
  /// Whether the index or the size is computed straight from inputs.
  bool dependsOnInputs = false;

private:
  bool isOver() const { return outcome >= Outcome::Found || stepsLeft <= 0; }

  void follow(ArrayRef<PathStep> rest) {
    if (isOver())
      return;
    --stepsLeft;
    if (rest.empty())
      return checkAccess();
    const PathStep &step = rest.front();
    if (step.counter)
      return choose(*step.counter, rest.drop_front());
    std::optional<bool> holds = conditionOf(step.branch);
    if (!holds)
      outcome = Outcome::Unknown;
    else if (*holds == step.isThen)
      follow(rest.drop_front());
  }

  std::optional<bool> conditionOf(Operation *branch) {
    if (isa<scf::IfOp>(branch)) {
      std::optional<Wide> value = evaluator.evaluate(branch->getOperand(0));
      return value ? std::optional(*value != 0) : std::nullopt;
    }
    std::optional<Wide> lowest =
        extremeOf(analysis.constraints.at(branch), /*isMin=*/true);
    return lowest ? std::optional(*lowest >= 0) : std::nullopt;
  }

  std::optional<Wide> extremeOf(ArrayRef<Linear> forms, bool isMin) {
    Wide extreme = isMin ? infinity : -infinity;
    for (const Linear &form : forms) {
      std::optional<Wide> value = evaluator.evaluate(form);
      if (!value)
        return std::nullopt;
      extreme = isMin ? std::min(extreme, *value) : std::max(extreme, *value);
    }
    return extreme;
  }

  void choose(const Counter &counter, ArrayRef<PathStep> rest) {
    std::optional<Wide> lower = extremeOf(counter.lowers, /*isMin=*/false);
    std::optional<Wide> upper = extremeOf(counter.uppers, /*isMin=*/true);
    std::optional<Wide> step = evaluator.evaluate(counter.step);
    if (!lower || !upper || !step) {
      outcome = Outcome::Unknown;
      return;
    }
    if (*step <= 0 || *lower >= *upper)
      return;

    Wide last = ceilDiv(*upper - *lower, *step) - 1;
    Interval allowed = std::ranges::find(record.counterRanges, counter.var,
                                         &std::pair<VarId, Interval>::first)
                           ->second;
    SmallVector<Wide> trips = {0, last};
    for (Wide trip : {ceilDiv(allowed.min - *lower, *step),
                      floorDiv(allowed.max - *lower, *step)})
      if (trip > 0 && trip < last)
        trips.push_back(trip);
    for (Wide trip = 1; &counter == swept && trip < std::min(last, maxSweep);
         ++trip)
      trips.push_back(trip);
    for (Wide trip : ArrayRef(trips).drop_front(last == 0 ? 1 : 0)) {
      if (isOver())
        return;
      evaluator.choose(counter.var, *lower + (trip * *step));
      follow(rest);
    }
  }

  /// Also looks at the sources of a view. A negative size is undefined
  /// behaviour.
  bool hasNegativeSize(Value shaped) {
    for (int views = 0; shaped && views < maxViews; ++views) {
      auto type = dyn_cast<ShapedType>(shaped.getType());
      for (int64_t dim = 0; type && type.hasRank() && dim < type.getRank();
           ++dim)
        if (std::optional<VarId> size = analysis.find(shaped, dim))
          if (evaluator.evaluate(analysis.solver[*size].exact).value_or(0) < 0)
            return true;
      Operation *view = shaped.getDefiningOp();
      shaped =
          view && view->getNumOperands() > 0 ? view->getOperand(0) : Value();
    }
    return false;
  }

  void checkAccess() {
    if (hasNegativeSize(record.shaped))
      return;
    bool isAnyKnown = false;
    for (const Coverage &coverage : record.dims) {
      if (coverage.isGuarded)
        continue;
      size_t readsBefore = evaluator.forgetValues();
      std::optional<Wide> size = evaluator.evaluate(coverage.size);
      bool isSizeAnInput = evaluator.forgetValues() != readsBefore;
      std::optional<Wide> count = evaluator.evaluate(coverage.count);
      for (const Linear &form : {coverage.first, coverage.last}) {
        std::optional<Wide> index = evaluator.evaluate(form);
        isAnyKnown |= index && count && size;
        if (!index || !size || !(count > 0) || *size < 0 ||
            (*index >= 0 && *index < *size))
          continue;
        outcome = Outcome::Found;
        // With one input that also sets the size, the samples have tried
        // enough.
        dependsOnInputs =
            evaluator.forgetValues() != readsBefore &&
            !(isSizeAnInput && evaluator.inputsUsed().size() == 1);
        witness = {&coverage, *index, *size, evaluator.inputsUsed()};
        for (const PathStep &step : path)
          if (step.counter)
            witness.choices.emplace_back(
                step.counter->var,
                *evaluator.evaluate(Linear::of(step.counter->var)));
        return;
      }
    }
    outcome = isAnyKnown ? Outcome::Safe : Outcome::Unknown;
  }

  const Analysis &analysis;
  const AccessRecord &record;
  ArrayRef<PathStep> path;
  Evaluator evaluator;
  const Counter *swept = nullptr;
  Outcome outcome = Outcome::Unreached;
  int stepsLeft = stepsPerSample;
};

} // namespace

/// Whether only plain jumps lead from the start of its region to `block`.
static bool alwaysRuns(Block *block) {
  for (int jumps = 0; block && jumps < maxJumps; ++jumps) {
    if (block->isEntryBlock())
      return true;
    block = block->getSinglePredecessor();
    if (block && block->getNumSuccessors() > 1)
      return false;
  }
  return false;
}

/// The path from the start of the function, if every op on it has a model.
static std::optional<SmallVector<PathStep>> pathTo(const Analysis &analysis,
                                                   Operation *op) {
  SmallVector<PathStep> path;
  for (; op->getBlock() && alwaysRuns(op->getBlock()); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (isa<scf::IfOp, affine::AffineIfOp>(parent)) {
      path.push_back(
          {nullptr, parent, op->getParentRegion()->getRegionNumber() == 0});
    } else if (auto found = analysis.counters.find(parent);
               found != analysis.counters.end()) {
      for (const Counter &counter : llvm::reverse(found->second))
        path.push_back({&counter});
    } else if (!isa<scf::ExecuteRegionOp, memref::AllocaScopeOp,
                    scf::InParallelOp>(parent)) {
      return std::nullopt;
    }
    if (isa<FunctionOpInterface>(parent)) {
      if (Operation *exit = analysis.firstExits.lookup(parent);
          exit &&
          (exit->getBlock() != op->getBlock() || !op->isBeforeInBlock(exit)))
        return std::nullopt;
      std::ranges::reverse(path);
      return path;
    }
  }
  return std::nullopt;
}

std::optional<Witness> findWitness(const Analysis &analysis,
                                   Operation *access) {
  const AccessRecord &record = analysis.accesses.at(access);
  if (llvm::all_of(record.dims, std::mem_fn(&Coverage::isGuarded)))
    return std::nullopt;
  std::optional<SmallVector<PathStep>> path = pathTo(analysis, access);
  if (!path)
    return std::nullopt;

  auto overshoot = [](const Witness &found) {
    return found.index < 0 ? found.index : found.index - found.size;
  };
  std::optional<Witness> best;
  bool needsSecond = false;
  for (const Sample &sample : samples) {
    Search search(analysis, record, *path, sample);
    Search::Outcome outcome = search.run();
    if (outcome == Search::Outcome::Safe || outcome == Search::Outcome::Unknown)
      return std::nullopt;
    if (outcome == Search::Outcome::Found) {
      // If the inputs decide how far out it goes, others may keep it inside.
      bool isDoubtful =
          search.dependsOnInputs && !search.witness.coverage->isProvedOutside;
      if (isDoubtful && best && overshoot(*best) != overshoot(search.witness))
        return std::nullopt;
      needsSecond = isDoubtful && !best;
      if (!best || search.witness.size < best->size)
        best = search.witness;
    }
    if (!search.usedInputs())
      break;
  }
  return needsSecond ? std::nullopt : best;
}

} // namespace lens::bounds
