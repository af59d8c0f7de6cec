#include "server/cli/FindReport.h"
#include "lib/Support/Strings.h"
#include "lib/Trace/OpSearch.h"
#include "server/cli/StepTable.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxMatchesShown = 20;

FindReport::FindReport(OriginReport &origins, StringRef text,
                       StringRef function)
    : origins(origins), text(text) {
  ArrayRef<TracedStep> steps = origins.sources.trace.steps;
  std::vector<OpIndex> current;
  for (size_t step : llvm::seq(origins.sources.lastStep() + 1)) {
    size_t before = current.size();
    if (step == 0 || steps[step].ir != steps[step - 1].ir)
      current = findOps(*steps[step].ir, text, function);
    if (current.size() != before)
      changes.emplace_back(step, current.size());
    if (!current.empty())
      std::tie(lastStep, matches) = std::pair(step, current);
  }
}

void FindReport::print(raw_ostream &os) const {
  const SourceMap &sources = origins.sources;
  if (matches.empty()) {
    os << "No op of any step has '" << text << "'.\n";
    return;
  }
  os << "step    count  pass\n";
  for (auto [step, count] : changes) {
    const TracedStep &traced = sources.trace.steps[step];
    os << formatv("{0,4}  {1,7:N}  {2}{3}\n", step, count,
                  step == 0 ? "(input)" : labelOf(traced.name),
                  traced.outcome.isPartlyKnown
                      ? ", or a pass that the log does not show"
                      : "");
  }
  os << '\n' << countOf(matches.size(), "op");
  if (lastStep == sources.lastStep())
    os << " left at the end:\n";
  else
    os << formatv(" left after step {0}, the last that has any:\n", lastStep);
  for (OpIndex op : ArrayRef(matches).take_front(maxMatchesShown)) {
    OpAt at{lastStep, op};
    os << formatv("{0}:{1}  {2}\n", lastStep, sources.printedLineOf(at) + 1,
                  sources.textOf(at));
    origins.print(at, "      ", os);
  }
  if (matches.size() > maxMatchesShown)
    os << formatv("and {0:N} more. --json has all.\n",
                  matches.size() - maxMatchesShown);
}

Json FindReport::toJson() const {
  Json fields = {{"found", Json::array()}, {"matches", Json::array()}};
  for (auto [step, count] : changes)
    fields["found"].push_back(
        {{"step", std::to_string(step)},
         {"pass", origins.sources.trace.steps[step].name.pass},
         {"count", count}});
  for (OpIndex op : matches) {
    Json &match = fields["matches"].emplace_back(
        renderOp(origins.sources, {lastStep, op}));
    match.update(origins.toJson({lastStep, op}));
  }
  return fields;
}

} // namespace lens
