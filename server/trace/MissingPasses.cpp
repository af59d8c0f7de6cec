#include "server/trace/MissingPasses.h"
#include "lib/Edit/LikelyPasses.h"
#include "lib/Syntax/Dialects.h"
#include "server/support/LinkedStopSource.h"
#include "server/support/Pause.h"
#include <numeric>
#include <thread>

using namespace std::chrono_literals;

namespace lens {

/// The trials get as long as the trace's passes took, and at least this.
constexpr std::chrono::duration<double, std::milli> minTimeForTrials = 10s;
constexpr size_t maxPassesPerOp = 4;

namespace {

class Search {
public:
  Search(const Trace &trace, LoweringTarget target, PipelineTrials &trials)
      : trace(trace), target(target), trials(trials),
        baseline(trials.resultOf({}) ? *trials.resultOf({}) : trials.input()),
        end(trials.calls.size()) {
    while (end > 0 && trials.calls[end - 1].name == reconcilePass)
      --end;
  }

  /// Returns the ops that the trials cannot tell about, since they lack them.
  std::vector<LeftOp> run(ArrayRef<LeftOp> ops, LoweringAdvice &advice) {
    // Trials at the end share the whole pipeline, and so are quick together.
    std::vector<Insertion> atEnd;
    for (const LeftOp &op : ops)
      for (const std::string &pass : candidatesFor(op))
        atEnd.push_back({end, {pass}});
    if (advice.byOp.empty())
      trials.prepare(atEnd);

    std::vector<LeftOp> lacking;
    for (const LeftOp &op : ops)
      if (baseline.count(op.name) == 0)
        lacking.push_back(op);
      else if (std::optional<Insertion> found = findFor(op, advice))
        advice.byOp[op.name] = {*found, newStrays(*found), trials.isSample()};
    return lacking;
  }

private:
  std::optional<Insertion> findFor(const LeftOp &op,
                                   const LoweringAdvice &advice) {
    // Ops of one dialect mostly lack the same pass.
    std::vector<std::string> passes = candidatesFor(op);
    for (const MissingPasses &known : llvm::make_second_range(advice.byOp))
      if (llvm::is_contained(passes, known.insertion.passes.front()) &&
          isClean(op, known.insertion))
        return known.insertion;
    std::optional<Insertion> best = findPass(op, passes);
    if (!best)
      best = findChain(op, passes);
    if (!best)
      return std::nullopt;
    if (!isClean(op, *best))
      best = withFollowers(op, *best).value_or(*best);
    return isClean(op, *best) ? postpone(op, *best) : best;
  }

  std::vector<std::string> candidates(ArrayRef<std::string> ops) const {
    std::vector<std::string> passes;
    for (LoweringPass &pass : loweringPasses(ops, target, baseline.names()))
      passes.push_back(std::move(pass.text));
    return passes;
  }

  std::vector<std::string> candidatesFor(const LeftOp &op) const {
    const Text &ir = trace.latest().ir->text();
    std::vector<std::string> names =
        hintsOfTypes(ir[ir.visibleLine(op.printedLine)]);
    names.push_back(op.name);
    return candidates(names);
  }

  /// Modules that are not being lowered may keep theirs.
  bool removes(const LeftOp &op, const Insertion &insertion) {
    const TrialResult *result = trials.resultOf(insertion);
    size_t before = baseline.count(op.name);
    size_t wanted = op.name == castOpName ? 1 : std::min(op.count, before);
    return result && result->functions >= baseline.functions &&
           result->count(op.name) + wanted <= before &&
           !merelyErases(insertion.passes.front(), baseline.ops, result->ops);
  }

  std::vector<std::string> newStrays(const Insertion &insertion) {
    std::vector<std::string> names;
    for (const auto &[name, count] : trials.resultOf(insertion)->strays(target))
      if (name != castOpName && count > baseline.count(name))
        names.push_back(name);
    return names;
  }

  bool isClean(const LeftOp &op, const Insertion &insertion) {
    return removes(op, insertion) && newStrays(insertion).empty();
  }

  size_t countAt(size_t step, const std::string &op) {
    const StepIR *ir = trace.steps[step].ir.get();
    auto [census, isNew] = censuses.try_emplace(ir);
    if (isNew)
      census->second = countOpsByName(ir->listing());
    return census->second[op];
  }

  /// Before the conversions that follow the last pass to make such ops, and
  /// right after that pass.
  std::vector<size_t> earlierPlacesFor(const LeftOp &op) {
    size_t step = trace.ended;
    while (step > 0 && countAt(step, op.name) <= countAt(step - 1, op.name))
      --step;
    std::optional<size_t> maker = trace.steps[step].name.call;
    size_t first = std::min(maker ? *maker + 1 : 0, end);
    size_t conversion = first;
    while (conversion < end && !targetOfPass(trials.calls[conversion].name))
      ++conversion;
    return {conversion, first};
  }

  /// The first that leaves nothing new, or else the one that leaves least.
  std::optional<Insertion> findPass(const LeftOp &op,
                                    std::vector<std::string> passes) {
    std::optional<Insertion> best;
    auto settles = [&](const Insertion &insertion) {
      if (removes(op, insertion) &&
          (!best || newStrays(insertion).size() < newStrays(*best).size() ||
           (insertion.passes == best->passes && insertion.call < best->call &&
            newStrays(insertion) == newStrays(*best))))
        best = insertion;
      return best && newStrays(*best).empty();
    };
    for (const std::string &pass : passes)
      if (settles({end, {pass}}))
        return best;
    if (best)
      passes = best->passes;
    for (size_t place : earlierPlacesFor(op)) {
      auto insertions = llvm::map_to_vector(
          passes, [&](const auto &pass) { return Insertion{place, {pass}}; });
      trials.prepare(insertions);
      if (llvm::any_of(insertions, settles))
        break;
    }
    return best;
  }

  /// A pass may only turn the op into simpler ones of the same name, as
  /// `convert-vector-to-scf` does. Another then has to remove those.
  std::optional<Insertion> findChain(const LeftOp &op,
                                     ArrayRef<std::string> passes) {
    size_t place = earlierPlacesFor(op).front();
    for (const std::string &first : passes) {
      const TrialResult *result = trials.resultOf({place, {first}});
      if (!result || result->ops == baseline.ops)
        continue;
      for (const std::string &second : passes)
        if (second != first && removes(op, {place, {first, second}}))
          return Insertion{place, {first, second}};
    }
    return std::nullopt;
  }

  /// Adds passes for what the first one makes, if that leaves nothing new.
  std::optional<Insertion> withFollowers(const LeftOp &op, Insertion chain) {
    while (chain.passes.size() < maxPassesPerOp) {
      std::vector<std::string> made = newStrays(chain);
      std::vector<Insertion> longer;
      for (const std::string &pass : candidates(made))
        longer.emplace_back(chain).passes.push_back(pass);
      auto next = llvm::find_if(longer, [&](const Insertion &insertion) {
        return removes(op, insertion) &&
               !std::ranges::includes(newStrays(insertion), made);
      });
      if (next == longer.end())
        break;
      chain = *next;
      if (isClean(op, chain))
        return chain;
    }
    return std::nullopt;
  }

  /// A late place that works tells which pass needs the op to be gone.
  Insertion postpone(const LeftOp &op, Insertion insertion) {
    for (size_t tooLate = end + 1; insertion.call + 1 < tooLate;) {
      Insertion later{std::midpoint(insertion.call, tooLate), insertion.passes};
      if (isClean(op, later))
        insertion = later;
      else
        tooLate = later.call;
    }
    return insertion;
  }

  const Trace &trace;
  LoweringTarget target;
  PipelineTrials &trials;
  const TrialResult &baseline;
  /// The last place, which is before the casts are reconciled.
  size_t end;
  std::map<const StepIR *, OpCensus> censuses;
};

} // namespace

/// Requests a stop once the time is up, unless it is destroyed before.
static std::jthread stopAfter(std::chrono::duration<double, std::milli> time,
                              std::stop_source &source) {
  return std::jthread([time, &source](const std::stop_token &done) {
    if (pauseFor(std::chrono::ceil<std::chrono::milliseconds>(time), done))
      source.request_stop();
  });
}

LeftOps findLeftOps(const TraceSource &source, const SourceMap &sources) {
  const Trace &trace = sources.trace;
  std::optional<LoweringTarget> target = targetOfTrace(trace);
  if (!target)
    return {};
  Trace loaded = source.loadSteps(trace, trace.ended, /*withNeighbours=*/false);
  const StepIR *result = loaded.latest().ir.get();
  return result ? findLeftOps(sources, *result, *target) : LeftOps();
}

LoweringAdvice findMissingPasses(const TracedPipeline &traced,
                                 const LeftOps &left,
                                 const std::stop_token &stop) {
  const Trace &trace = traced.trace;
  if (left.ops.empty() || left.isPartial || !trace.capabilities.hasPipeline)
    return {};
  std::chrono::duration<double, std::milli> time{};
  for (const TracedStep &step : trace.steps)
    time += decltype(time)(step.outcome.milliseconds);
  LinkedStopSource limit(stop);
  std::jthread timer = stopAfter(std::max(time, minTimeForTrials), limit);

  LoweringAdvice advice{.wasTried = true};
  PipelineTrials quick(traced, /*maySample=*/true, limit.get_token());
  std::vector<LeftOp> lacking =
      Search(trace, left.target, quick).run(left.ops, advice);
  if (quick.isSample() && !lacking.empty()) {
    PipelineTrials whole(traced, /*maySample=*/false, limit.get_token());
    Search(trace, left.target, whole).run(lacking, advice);
  }
  advice.isCut = limit.stop_requested();
  return advice;
}

std::optional<size_t> firstStepFrom(const Trace &trace, size_t call) {
  for (auto [number, step] : llvm::enumerate(trace.steps))
    if (step.name.call >= call)
      return number;
  return std::nullopt;
}

} // namespace lens
