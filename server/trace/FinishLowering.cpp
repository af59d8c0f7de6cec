#include "server/trace/FinishLowering.h"
#include "lib/Edit/LikelyPasses.h"

namespace lens {

constexpr LoweringTarget target = LoweringTarget::LLVM;
constexpr size_t maxPasses = 64;
/// So many trials share a job. The first few candidates mostly have the answer.
constexpr size_t batchSize = 4;

namespace {

/// Adds one pass at a time: of those that change the ops, the one that comes
/// first in a usual lowering. So the highest ops that are left go next.
class Search {
public:
  Search(PipelineTrials &trials, ArrayRef<std::string> hints,
         function_ref<void(const Finish &)> onProgress)
      : trials(trials), hints(hints), onProgress(onProgress) {}

  /// Goes on from `start`, or afresh if the pipeline fails with that.
  Finish extend(Insertion start) {
    if (!trials.resultOf(start))
      start.passes.clear();
    chosen = std::move(start);
    seen = {resultOf(chosen).ops};
    tried.clear();
    // A pass that was of no use may be of use once others have run.
    for (bool isFresh = true; !current().left.empty() && !trials.isStopped() &&
                              chosen.passes.size() < maxPasses;) {
      onProgress(current());
      if (addPass())
        isFresh = false;
      else if (std::exchange(isFresh, true))
        break;
      else
        tried.clear();
    }
    return current();
  }

  /// Drops the passes that only folded something on the way, or that run again.
  Finish prune() {
    auto without = [&](size_t index) {
      Insertion shorter = chosen;
      shorter.passes.erase(shorter.passes.begin() + index);
      return shorter;
    };
    auto isAsGood = [&](const Insertion &shorter) {
      const TrialResult *result = trials.resultOf(shorter);
      return result && result->strays(target) == current().left &&
             result->names() == resultOf(chosen).names();
    };
    auto shorter =
        llvm::map_to_vector(llvm::seq(chosen.passes.size()), without);
    trials.prepare(shorter);
    auto mayGo = llvm::map_to_vector(shorter, isAsGood);
    size_t dropped = 0;
    for (size_t index : llvm::seq(mayGo.size()))
      if (mayGo[index] && isAsGood(without(index - dropped)))
        chosen = without(index - dropped++);
    return current();
  }

private:
  const TrialResult &resultOf(const Insertion &insertion) {
    const TrialResult *result = trials.resultOf(insertion);
    return result ? *result : trials.input();
  }

  Finish current() { return {chosen, resultOf(chosen).strays(target)}; }

  Insertion with(const LoweringPass &pass) const {
    Insertion longer = chosen;
    longer.passes.push_back(pass.text);
    return longer;
  }

  /// Whether there are more of its ops than when it was last tried.
  bool hasNewWork(const LoweringPass &pass, const TrialResult &now) const {
    auto last = tried.find(pass.text);
    return last == tried.end() ||
           llvm::any_of(pass.ops, [&](const std::string &op) {
             return now.count(op) > last->second->count(op);
           });
  }

  bool makesProgress(const LoweringPass &pass, const TrialResult &now,
                     const TrialResult &next) const {
    auto falls = [&](const std::string &op) {
      return next.count(op) < now.count(op);
    };
    bool isNew =
        !seen.contains(next.ops) ||
        (pass.changesTypes && !llvm::is_contained(chosen.passes, pass.text));
    return isNew && next.functions >= now.functions &&
           !merelyErases(pass.text, now.ops, next.ops) &&
           (!pass.isGuess || llvm::any_of(pass.ops, falls));
  }

  bool addPass() {
    const TrialResult &now = resultOf(chosen);
    std::vector<std::string> present = now.names();
    std::vector<std::string> ops = hints;
    for (const std::string &op : present)
      if (isStray(op, target) || StringRef(op).starts_with("omp."))
        ops.push_back(op);
    std::vector<LoweringPass> passes = loweringPasses(ops, target, present);
    std::erase_if(passes, [&](const LoweringPass &pass) {
      return !hasNewWork(pass, now);
    });

    for (auto [index, pass] : llvm::enumerate(passes)) {
      if (index % batchSize == 0)
        trials.prepare(llvm::map_to_vector(
            ArrayRef(passes).drop_front(index).take_front(batchSize),
            [&](const LoweringPass &later) { return with(later); }));
      const TrialResult *next = trials.resultOf(with(pass));
      bool isTaken = next && makesProgress(pass, now, *next);
      tried[pass.text] = isTaken ? next : &now;
      if (isTaken) {
        chosen = with(pass);
        seen.insert(next->ops);
        return true;
      }
    }
    return false;
  }

  PipelineTrials &trials;
  ArrayRef<std::string> hints;
  function_ref<void(const Finish &)> onProgress;
  Insertion chosen;
  std::set<OpCensus> seen;
  /// By pass, the ops that there were after its last trial.
  std::map<std::string, const TrialResult *> tried;
};

} // namespace

/// After the pipeline; and before its first conversion, since some ops can no
/// longer be lowered once their function has been.
static SmallVector<size_t> placesIn(ArrayRef<PassCall> calls) {
  SmallVector<size_t> places = {calls.size()};
  const auto *conversion = llvm::find_if(calls, [](const PassCall &call) {
    return targetOfPass(call.name) || call.name == "convert-scf-to-cf";
  });
  if (conversion != calls.end())
    places.push_back(conversion - calls.begin());
  return places;
}

Finish finishLowering(const TracedPipeline &traced,
                      function_ref<void(const Finish &)> onProgress,
                      const std::stop_token &stop) {
  std::vector<std::string> hints =
      hintsOfTypes(traced.trace.input().ir->text().str());
  PipelineTrials quick(traced, /*maySample=*/true, stop);
  Search search(quick, hints, onProgress);
  std::optional<Finish> best;
  for (size_t place : placesIn(quick.calls)) {
    search.extend({place});
    Finish found = search.prune();
    if (!best || found.left.size() < best->left.size())
      best = std::move(found);
    if (best->left.empty())
      break;
  }
  if (!quick.isSample())
    return *best;
  PipelineTrials whole(traced, /*maySample=*/false, stop);
  return Search(whole, hints, onProgress).extend(best->insertion);
}

} // namespace lens
