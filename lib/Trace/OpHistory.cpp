#include "lib/Trace/OpHistory.h"
#include "lib/Trace/RewriteVerdict.h"
#include "lib/Trace/StepNumber.h"

namespace lens {

/// The patterns that applied to an op of a step's input.
static std::vector<StringRef> patternsOn(const SourceMap &sources, OpAt op) {
  const Provenance &step = *sources.links()[op.step + 1];
  std::vector<StringRef> patterns;
  for (const PatternEvent &event : eventsOn(step, op.op))
    if (event.outcome == PatternOutcome::Applied &&
        isDirect(step, event, sources.nameOf(op)))
      patterns.emplace_back(step.words[event.pattern]);
  return patterns;
}

/// `op` is in the result of a step that changed something.
static void addEntry(const SourceMap &sources, OpAt op,
                     std::vector<HistoryEntry> &entries) {
  const Provenance &step = *sources.links()[op.step];
  const OpLink &link = step.ops[op.op];
  HistoryEntry entry{
      op, op.step,
      fateOfResult(step, *sources.trace.steps[op.step].diff(), op.op)};
  if (link.origin == Origin::Unknown)
    entry.certainty = Certainty::Lost;
  else if (link.origin == Origin::Inferred || !step.isObserved)
    entry.certainty = Certainty::Inferred;
  entry.patterns = link.origin == Origin::Kept
                       ? patternsOn(sources, {op.step - 1, link.source})
                       : patternsBehind(step, op.op);
  for (OpIndex source : mergedInto(step, op.op))
    entry.merged.push_back({op.step - 1, source});
  if (entry.fate != Fate::Kept || !entry.merged.empty())
    entries.push_back(std::move(entry));
}

/// Takes `ops` through a step, and gives their descendants.
static std::vector<OpIndex> advance(const SourceMap &sources, size_t step,
                                    const std::vector<OpIndex> &ops,
                                    std::vector<HistoryEntry> &entries) {
  ArrayRef<OpLink> links = sources.links()[step]->ops;
  if (links.empty())
    return ops;
  std::vector<OpIndex> descendants =
      descendantsOf(sources.links(), step - 1, ops, step);
  DenseSet<OpIndex> survivors;
  for (OpIndex descendant : descendants)
    if (links[descendant].origin == Origin::Kept)
      survivors.insert(links[descendant].source);
  for (OpIndex op : ops)
    if (!survivors.contains(op))
      entries.push_back({{step - 1, op},
                         step,
                         Fate::Erased,
                         sources.links()[step]->isObserved
                             ? Certainty::Exact
                             : Certainty::Inferred,
                         patternsOn(sources, {step - 1, op})});
  for (OpIndex descendant : descendants)
    addEntry(sources, {step, descendant}, entries);
  return descendants;
}

Maker findMaker(const SourceMap &sources, OpAt op) {
  ArrayRef<TracedStep> steps = sources.trace.steps;
  Maker maker;
  std::vector<OpAt> ancestors = ancestorsOf(sources.links(), op);
  for (OpAt ancestor : llvm::reverse(ancestors)) {
    if (ancestor.step == 0)
      break;
    const Provenance &links = *sources.links()[ancestor.step];
    if (!links.isObserved)
      maker.certainty = Certainty::Inferred;
    if (links.ops[ancestor.op].origin != Origin::Kept) {
      maker.step = ancestor.step;
      maker.op = ancestor.op;
      break;
    }
  }
  // A log that lacks its input shows the first result in its place.
  if (maker.step == 0 && steps.size() > 1 && steps[1].outcome.lacksInput)
    maker.step = 1;
  if (steps[maker.step].outcome.isPartlyKnown)
    maker.certainty = Certainty::Lost;
  return maker;
}

std::optional<InnerMaker> findInnerMaker(const SourceMap &sources,
                                         Maker maker) {
  std::optional<InnerMaker> found;
  std::string number = sources.trace.numberOf(maker.step);
  const Trace *trace = &sources.trace;
  while (maker.op != noId && maker.certainty != Certainty::Lost &&
         hasLinkedInnerSteps(trace->steps[maker.step],
                             trace->steps[maker.step - 1])) {
    trace = trace->steps[maker.step].inner.get();
    maker =
        findMaker(SourceMap(*trace, sources.file), {trace->ended, maker.op});
    number += "." + std::to_string(maker.step);
    if (maker.op != noId && maker.certainty != Certainty::Lost)
      found = {number, trace->steps[maker.step].name};
  }
  return found;
}

OpHistory followOp(const SourceMap &sources, OpAt op) {
  OpHistory history{op, rootOf(sources.links(), op)};
  for (OpAt ancestor : ancestorsOf(sources.links(), op))
    if (ancestor.step > 0)
      addEntry(sources, ancestor, history.past);

  std::vector<OpIndex> living = {op.op};
  for (size_t step : llvm::seq(op.step, sources.lastStep()))
    living = advance(sources, step + 1, living, history.future);
  for (OpIndex descendant : living)
    history.descendants.push_back({sources.lastStep(), descendant});
  return history;
}

} // namespace lens
