#include "server/cli/FindReport.h"
#include "lib/Support/Strings.h"
#include "lib/Trace/OpSearch.h"
#include "server/cli/OriginReport.h"
#include "server/cli/StepTable.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxMatchesShown = 20;

FindReport::FindReport(const Trace &trace, const Snapshot &file, StringRef text,
                       StringRef function)
    : file(file), text(text), function(function),
      matches(findOps(*trace.input().ir, text, function)) {
  std::vector<OpIndex> current = matches;
  if (!current.empty())
    changes.push_back({lastStep, &trace.input(), current.size()});
  llvm::append_range(changes, search(trace, {}, current));
  unfolded = llvm::cantFail(unfoldTo(trace, lastStep));
}

std::vector<FindReport::Change>
FindReport::search(const Trace &steps, const StepNumber &parent,
                   std::vector<OpIndex> &current) {
  std::vector<Change> found;
  for (size_t index : llvm::seq<size_t>(1, steps.ended + 1)) {
    const TracedStep &step = steps.steps[index];
    const TracedStep &previous = steps.steps[index - 1];
    if (!step.outcome.succeeded())
      break;
    Change change{parent.inner(index), &step};
    size_t before = current.size();
    if (std::vector<OpIndex> inside = current;
        hasLinkedInnerSteps(step, previous))
      change.inner = search(*step.inner, change.number, inside);
    if (step.ir != previous.ir)
      current = findOps(*step.ir, text, function);
    if (!current.empty() && !step.outcome.lacksResult)
      std::tie(lastStep, matches) = std::pair(change.number, current);

    change.count = current.size();
    // The parent is known to have done what these only seem to have.
    if (change.count != before)
      std::erase_if(change.inner, [](const Change &inner) {
        return inner.step->outcome.isPartlyKnown;
      });
    if (change.count != before || !change.inner.empty())
      found.push_back(std::move(change));
  }
  return found;
}

void FindReport::printChanges(ArrayRef<Change> changes, raw_ostream &os) {
  for (const Change &change : changes) {
    ArrayRef<size_t> path = change.number.path;
    os << formatv("{0,4}  {1,7:N}  {2}{3}{4}\n", change.number.str(),
                  change.count, std::string(2 * (path.size() - 1), ' '),
                  path.front() == 0 ? "(input)" : labelOf(change.step->name),
                  change.step->outcome.isPartlyKnown
                      ? ", or a pass that the log does not show"
                      : "");
    printChanges(change.inner, os);
  }
}

void FindReport::print(raw_ostream &os) const {
  if (matches.empty()) {
    os << "No op of " << (function.empty() ? "any step" : "'" + function + "'")
       << " has '" << text << "'.\n";
    return;
  }
  os << "step    count  pass\n";
  printChanges(changes, os);

  const auto &[trace, step] = unfolded;
  SourceMap sources(trace, file.text());
  OriginReport origins(sources, file);
  os << '\n' << countOf(matches.size(), "op");
  if (step == sources.lastStep())
    os << " left at the end:\n";
  else if (trace.steps[step + 1].outcome.lacksResult)
    os << formatv(
        " left before step {0}, whose result the log does not have:\n",
        trace.numberOf(step + 1));
  else
    os << formatv(" left after step {0}, the last that has any:\n",
                  lastStep.str());
  for (OpIndex op : ArrayRef(matches).take_front(maxMatchesShown)) {
    OpAt at{step, op};
    os << formatv("{0}:{1}  {2}\n", lastStep.str(),
                  sources.printedLineOf(at) + 1, sources.textOf(at));
    origins.print(at, "      ", os);
  }
  if (matches.size() > maxMatchesShown)
    os << formatv("and {0:N} more. --json has all.\n",
                  matches.size() - maxMatchesShown);
}

Json FindReport::renderChanges(ArrayRef<Change> changes) {
  Json list = Json::array();
  for (const Change &change : changes) {
    list.push_back({{"step", change.number.str()},
                    {"pass", change.step->name.pass},
                    {"count", change.count}});
    if (!change.inner.empty())
      list.back()["steps"] = renderChanges(change.inner);
  }
  return list;
}

Json FindReport::toJson() const {
  SourceMap sources(unfolded.trace, file.text());
  OriginReport origins(sources, file);
  Json fields = {{"found", renderChanges(changes)}, {"matches", Json::array()}};
  for (OpIndex op : matches) {
    OpAt at{unfolded.step, op};
    Json &match = fields["matches"].emplace_back(renderOp(sources, at));
    match["step"] = lastStep.str();
    match.update(origins.toJson(at));
  }
  return fields;
}

} // namespace lens
