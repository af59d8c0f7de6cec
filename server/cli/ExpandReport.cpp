#include "server/cli/ExpandReport.h"
#include "lib/Support/Strings.h"
#include "server/cli/Console.h"
#include "server/cli/StepTable.h"
#include "server/viewer/RenderInnerSteps.h"

namespace lens {

constexpr size_t maxStepsListed = 200;
constexpr size_t maxGroupsListed = 50;
constexpr size_t maxNameBytes = 100;
constexpr size_t maxDetailBytes = 200;
constexpr unsigned detailIndent = 29;

Expected<ExpandReport> ExpandReport::read(const TraceSource &source,
                                          const SourceMap &sources,
                                          const StepNumber &number,
                                          const StepFilter &filter) {
  Expected<ExpandedStep> expanded =
      ExpandedStep::read(source, sources, number.path.front(), {});
  if (!expanded)
    return expanded.takeError();
  Expected<Id> chosen = expanded->find(number);
  if (!chosen)
    return chosen.takeError();
  if (!filter.withRows || expanded->expansion.steps.empty())
    return ExpandReport(std::move(*expanded), *chosen, filter);

  // The diffs are then of the very run that is listed.
  Expected<ExpandedStep> withIR =
      expanded->readWithIR(*chosen == noId ? 0 : *chosen, {});
  if (!withIR)
    return withIR.takeError();
  if (Error error = withIR->find(number).moveInto(*chosen))
    return error;
  return ExpandReport(std::move(*withIR), *chosen, filter);
}

bool ExpandReport::passesFilter(Id inner) const {
  const InnerStep &step = expanded.expansion.steps[inner];
  if (filter.onlyChanged && step.status == StepStatus::Unchanged)
    return false;
  // Inner steps know a function only by its symbol.
  StringRef wanted = filter.function;
  if (wanted.contains("::"))
    wanted = wanted.rsplit("::").second;
  return wanted.empty() || step.function == 0 ||
         expanded.expansion.words[step.function] == wanted ||
         !stepsInside(inner).empty();
}

std::vector<Id> ExpandReport::stepsInside(Id parent) const {
  std::vector<Id> steps = expanded.expansion.stepsInside(parent);
  std::erase_if(steps, [&](Id inner) { return !passesFilter(inner); });
  return steps;
}

void ExpandReport::forEach(ArrayRef<Id> steps, OnStep onStep) const {
  std::vector<Id> window;
  std::optional<Trace> loaded;
  for (Id inner : steps) {
    if (filter.withRows && !llvm::is_contained(window, inner)) {
      window = expanded.windowAround(inner);
      loaded.reset();
      if (Error error = expanded.load(window, {}).moveInto(loaded))
        printNote(formatv("there are no diffs from {0} to {1}: {2}",
                          expanded.numberOf(window.front()),
                          expanded.numberOf(window.back()),
                          toString(std::move(error))));
    }
    onStep(inner,
           loaded
               ? &loaded->steps.end()[llvm::find(window, inner) - window.end()]
               : nullptr);
  }
}

static void printDiffOf(const TracedStep *step, const StepFilter &filter,
                        raw_ostream &os) {
  if (std::optional<FilteredStep> shown =
          step ? filter.apply(*step) : std::nullopt;
      shown && !shown->rows.empty())
    printDiff(*step->diff(), shown->rows, os);
}

/// As in " on arith.addi in @f".
static std::string describeSubject(const Expansion &expansion, Id op,
                                   Id function) {
  return (op == 0 ? "" : " on " + expansion.words[op]) +
         (function == 0 ? "" : " in @" + expansion.words[function]);
}

void ExpandReport::printSteps(ArrayRef<Id> steps, raw_ostream &os) const {
  const Expansion &expansion = expanded.expansion;
  forEach(steps, [&](Id inner, const TracedStep *loaded) {
    const InnerStep &step = expansion.steps[inner];
    std::optional<unsigned> line = expanded.lineOf(step.root);
    std::string number = expanded.numberOf(inner);
    unsigned indent = 2 * (StringRef(number).count('.') - 1);
    os << formatv("{0,-9} {1,-9} {2,5}  ", number, nameOf(step.status),
                  line ? std::to_string(*line) : "");
    os.indent(indent) << abbreviate(expansion.words[step.name], maxNameBytes)
                      << describeSubject(expansion, step.op, step.function)
                      << '\n';
    auto printDetail = [&](StringRef verb, StringRef text) {
      if (!text.empty())
        os.indent(detailIndent + indent)
            << verb << abbreviate(text, maxDetailBytes) << '\n';
    };
    printDetail(step.made == 0 ? "erases " : "replaces ",
                expanded.spellTally(step.removed));
    printDetail("makes ", expanded.spellTally(step.made));
    printDetail("", expanded.describeFailure(inner));
    if (step.isOnCopy && step.status != StepStatus::Unchanged)
      printDetail("", remarkOnCopy);
    // The diffs of the steps inside it add up to its own.
    if (expansion.hasStepsInside(inner))
      printInside(inner, os);
    else
      printDiffOf(loaded, filter, os);
  });
}

void ExpandReport::printGroups(ArrayRef<Id> steps, raw_ostream &os) const {
  const Expansion &expansion = expanded.expansion;
  std::vector<StepGroup> groups = groupSteps(expansion, steps);
  os << formatv("{0}, by name and function. To list them from one on, give "
                "its number to --expand.\n",
                countOf(steps.size(), "step"));
  os << formatv("{0,9}  {1,-11} {2}\n", "count", "first", "name");
  for (const StepGroup &group : ArrayRef(groups).take_front(maxGroupsListed))
    os << formatv("{0,9:N}  {1,-11} {2}{3}\n", group.steps.size(),
                  expanded.numberOf(group.steps.front()),
                  abbreviate(expansion.words[group.name], maxNameBytes),
                  describeSubject(expansion, group.op, group.function));
  if (groups.size() > maxGroupsListed)
    os << formatv("and {0}\n",
                  countOf(groups.size() - maxGroupsListed, "smaller group"));
  if (const InnerStep &last = expansion.steps[steps.back()];
      last.status != StepStatus::Changed)
    printSteps(steps.back(), os);
}

void ExpandReport::printInside(Id parent, raw_ostream &os) const {
  std::vector<Id> steps = stepsInside(parent);
  if (steps.size() > maxStepsListed)
    printGroups(steps, os);
  else
    printSteps(steps, os);
}

void ExpandReport::print(raw_ostream &os) const {
  const Expansion &expansion = expanded.expansion;
  if (expansion.steps.empty()) {
    os << formatv("Step {0} has run no transform op, and has completed no "
                  "rewrite or fold.\n",
                  step());
    return;
  }
  bool isLeaf = chosen != noId && !expansion.hasStepsInside(chosen);
  std::vector<Id> steps =
      stepsInside(isLeaf ? expansion.steps[chosen].parent : chosen);
  if (isLeaf)
    std::erase_if(steps, [&](Id inner) { return inner < chosen; });
  if (isLeaf || steps.size() <= maxStepsListed) {
    os << formatv("{0,-9} {1,-9} {2,5}  {3}\n", "step", "status", "line",
                  "name");
    printSteps(ArrayRef(steps).take_front(maxStepsListed), os);
  } else {
    printGroups(steps, os);
  }
  if (isLeaf && steps.size() > maxStepsListed)
    os << formatv("and {0}, from {1} on\n",
                  countOf(steps.size() - maxStepsListed, "more step"),
                  expanded.numberOf(steps[maxStepsListed]));
  for (const std::string &note : expanded.notes)
    os << '\n' << note << '\n';
}

/// Writes one step at a time, since there may be a million.
void ExpandReport::printStepsAsJson(Id parent, unsigned indent,
                                    raw_ostream &os) const {
  llvm::ListSeparator comma(",");
  os << "\"steps\": [";
  forEach(stepsInside(parent), [&](Id inner, const TracedStep *loaded) {
    Json entry = renderInnerStep(expanded, inner);
    if (loaded && loaded->ir) {
      std::string diff;
      llvm::raw_string_ostream diffStream(diff);
      printDiffOf(loaded, filter, diffStream);
      entry["diff"] = std::move(diff);
    }
    std::string text = lens::printJson(entry);
    (os << comma << '\n').indent(indent) << StringRef(text).drop_back();
    if (expanded.expansion.hasStepsInside(inner))
      printStepsAsJson(inner, indent + 2, os << ',');
    os << '}';
  });
  os << ']';
}

void ExpandReport::printJson(raw_ostream &os) const {
  Json cycle = Json::array();
  for (Id inner : expanded.cycle)
    cycle.push_back(expanded.numberOf(inner));
  os << ",\n      \"notes\": " << lens::printJson(expanded.notes)
     << ",\n      \"cycle\": " << lens::printJson(cycle) << ",\n      ";
  printStepsAsJson(noId, 8, os);
}

} // namespace lens
