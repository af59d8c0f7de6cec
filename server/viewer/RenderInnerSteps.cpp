#include "server/viewer/RenderInnerSteps.h"

namespace lens {

static Json renderWord(const Expansion &expansion, Id word) {
  return word == 0 ? Json() : Json(expansion.words[word]);
}

static Json renderTally(const Expansion &expansion, Id tally) {
  Json ops = Json::array();
  for (auto [name, count] : expansion.tallies[tally])
    ops.push_back({{"op", expansion.words[name]}, {"count", count}});
  return ops;
}

Json renderInnerStep(const ExpandedStep &expanded, Id inner) {
  const Expansion &expansion = expanded.expansion;
  const InnerStep &step = expansion.steps[inner];
  Json rendered = {{"step", expanded.numberOf(inner)},
                   {"pass", expansion.words[step.name]},
                   {"kind", nameOf(step.kind)},
                   {"status", nameOf(step.status)},
                   {"op", renderWord(expansion, step.op)},
                   {"line", expanded.lineOf(step.root)},
                   {"function", renderWord(expansion, step.function)},
                   {"replaced", renderTally(expansion, step.removed)},
                   {"made", renderTally(expansion, step.made)}};
  if (step.hasFailed)
    rendered["failure"] = expanded.describeFailure(inner);
  return rendered;
}

Json renderGroup(const ExpandedStep &expanded, const StepGroup &group) {
  const Expansion &expansion = expanded.expansion;
  return {{"pass", expansion.words[group.name]},
          {"op", renderWord(expansion, group.op)},
          {"function", renderWord(expansion, group.function)},
          {"count", group.steps.size()},
          {"first", expanded.numberOf(group.steps.front())}};
}

} // namespace lens
