#include "server/cli/FollowReport.h"
#include "lib/Support/Strings.h"
#include "server/cli/Console.h"
#include "server/cli/StepTable.h"
#include "server/trace/ExpandedStep.h"
#include "server/trace/WhyCopied.h"
#include "server/viewer/RenderOps.h"
#include "llvm/Support/WithColor.h"

namespace lens {

constexpr size_t maxOpsShown = 12;
constexpr size_t maxMergesShown = 3;

std::optional<FollowedLine> FollowedLine::parse(StringRef text) {
  FollowedLine place;
  if (auto [step, line] = text.split(':'); text.contains(':')) {
    place.step = StepNumber::parse(step);
    text = place.step ? line : "";
  }
  if (text.getAsInteger(10, place.line) || place.line == 0)
    return std::nullopt;
  return place;
}

static Expected<OpAt> findOp(const SourceMap &sources, const Snapshot &file,
                             const FollowedLine &followed, size_t step) {
  if (step > sources.lastStep())
    return createStringError(
        formatv("there is no result of step {0}. The last is that of step {1}",
                sources.trace.numberOf(step),
                sources.trace.numberOf(sources.lastStep())));
  const StepIR &ir = *sources.trace.steps[step].ir;
  unsigned line = followed.line;
  OpAt found{step};
  if (followed.step || sources.lacksSourceText())
    found.op = findPrinted(ir.listing(), line - 1, ir.ops());
  else
    found.op =
        findWritten(file.listing(), opAtLineNumber(file.listing(), line - 1),
                    sources.trace.input().provenance->ops);
  if (found.op != noId)
    return found;
  return createStringError(formatv(
      "there is no op to follow on line {0} of {1}", line,
      followed.step ? "step " + sources.trace.numberOf(step) : "the file"));
}

/// As in `3:17  %0 = arith.addi ...`, where `--follow` takes the place.
static std::string describe(const SourceMap &sources, OpAt op) {
  return formatv("{0,-9} {1}",
                 formatv("{0}:{1}", sources.trace.numberOf(op.step),
                         sources.printedLineOf(op) + 1),
                 sources.textOf(op));
}

static void printEntry(const SourceMap &sources, const HistoryEntry &entry,
                       raw_ostream &os) {
  auto printDetail = [&](const Twine &detail) {
    os.indent(26) << detail << '\n';
  };
  os << formatv("      {0,-9} {1}\n", nameOf(entry.fate),
                describe(sources, entry.op));
  if (!entry.patterns.empty())
    printDetail("by " + llvm::join(entry.patterns, ", then "));
  if (entry.certainty == Certainty::Inferred)
    printDetail("its source is inferred");
  else if (entry.certainty == Certainty::Lost)
    printDetail("its source is unknown");
  for (OpAt merged : ArrayRef(entry.merged).take_front(maxMergesShown))
    printDetail("takes the place of " + describe(sources, merged));
  if (entry.merged.size() > maxMergesShown)
    printDetail(
        formatv("and of {0:N} more", entry.merged.size() - maxMergesShown));
}

static void printMore(size_t count, raw_ostream &os) {
  if (count > maxOpsShown)
    os << formatv("      and {0:N} more\n", count - maxOpsShown);
}

static void printEntries(const SourceMap &sources,
                         ArrayRef<HistoryEntry> entries, raw_ostream &os) {
  while (!entries.empty()) {
    size_t step = entries.front().step;
    ArrayRef<HistoryEntry> ofStep = entries.take_while(
        [&](const HistoryEntry &entry) { return entry.step == step; });
    entries = entries.drop_front(ofStep.size());
    const TracedStep &traced = sources.trace.steps[step];
    os << formatv(
        "{0,4}  {1}{2}\n", sources.trace.numberOf(step), labelOf(traced.name),
        traced.outcome.isPartlyKnown ? ", or a pass that the log does not show"
                                     : "");
    for (const HistoryEntry &entry : ofStep.take_front(maxOpsShown))
      printEntry(sources, entry, os);
    printMore(ofStep.size(), os);
  }
}

static void printCopies(const SourceMap &sources, OpAt followed,
                        ArrayRef<CopyExplanation> copies, raw_ostream &os) {
  for (const CopyExplanation &copy : copies.take_front(maxOpsShown)) {
    os << "      " << copy.sentence() << '\n';
    if (OpAt made = copy.made();
        made.step != followed.step || made.op != followed.op)
      os << "        " << describe(sources, made) << '\n';
  }
  printMore(copies.size(), os);
}

/// Says so if they cannot be found, since the history is worth having without.
static std::vector<CopyExplanation> findCopies(const TraceSource &source,
                                               const SourceMap &sources,
                                               const Snapshot &file, OpAt op) {
  BufferCauseCache cache;
  Expected<std::vector<CopyExplanation>> copies = explainCopies(
      sources, file.listing(), op,
      [&](size_t step) -> Expected<ArrayRef<BufferCause>> {
        // The steps of an unfolded trace have moved.
        size_t number = 0;
        if (StringRef(sources.trace.numberOf(step)).getAsInteger(10, number))
          return ArrayRef<BufferCause>();
        showProgress("Finding out why buffers were copied");
        return cache.get(source, source.trace(), number, {});
      });
  clearProgress();
  if (copies)
    return std::move(*copies);
  printNote("the reasons for copies are unavailable: " +
            toString(copies.takeError()));
  return {};
}

static void printHistory(OriginReport &origins, const OpHistory &history,
                         ArrayRef<CopyExplanation> copies, raw_ostream &os) {
  const SourceMap &sources = origins.sources;
  auto printHeading = [&](const Twine &heading) {
    llvm::WithColor(os << '\n', raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << heading;
    os << '\n';
  };
  os << describe(sources, history.op) << '\n';
  origins.print(history.op, "      ", os);
  printCopies(sources, history.op, copies, os);
  if (std::optional<unsigned> line = sources.sourceLineOf(history.op)) {
    printHeading(formatv(
        "It comes from line {0}{1}{2}:", *line,
        !sources.trace.capabilities.hasPipeline ? " of step 0" : "",
        history.root.certainty == Certainty::Exact ? "" : ", by inference"));
    os << "      " << sources.sourceText(*line) << '\n';
  } else {
    printHeading("It comes from no line of the file.");
  }
  printEntries(sources, history.past, os);
  if (history.op.step == sources.lastStep())
    return;

  printHeading(history.future.empty() ? "No later step touches it."
                                      : "In later steps:");
  printEntries(sources, history.future, os);
  std::string when = sources.trace.steps[sources.lastStep()].outcome.lacksResult
                         ? "Where the log ends"
                         : "In the end";
  printHeading(history.descendants.empty()
                   ? when + " nothing is left of it."
                   : when + " it is " +
                         countOf(history.descendants.size(), "op") + ":");
  for (OpAt op : ArrayRef(history.descendants).take_front(maxOpsShown))
    os << "      " << describe(sources, op) << '\n';
  printMore(history.descendants.size(), os);
}

Error reportHistory(const TraceSource &source, const Snapshot &file,
                    const FollowedLine &followed, raw_ostream &os, Json *json) {
  const Trace &trace = source.trace();
  StepNumber number = followed.step.value_or(StepNumber{{0}});
  if (number.path.front() == StepNumber::last)
    number.path = {SourceMap(trace, file.text()).lastStep()};
  Expected<UnfoldedTrace> unfolded =
      unfoldOrReplay(source, file.text(), number);
  if (!unfolded)
    return unfolded.takeError();
  SourceMap sources(unfolded->trace, file.text());
  Expected<OpAt> op = findOp(sources, file, followed, unfolded->step);
  if (!op)
    return op.takeError();
  OriginReport origins(sources, file);
  OpHistory history = followOp(sources, *op);
  std::vector<CopyExplanation> copies = findCopies(source, sources, file, *op);
  if (!json) {
    printHistory(origins, history, copies, os);
    return Error::success();
  }
  Json &answer = (*json)["followed"] = renderHistory(sources, history);
  answer.update(origins.toJson(*op));
  for (const CopyExplanation &copy : copies)
    answer["copies"].push_back(renderCopy(sources, copy));
  return Error::success();
}

Json countTracedBack(const SourceMap &sources) {
  std::array<size_t, 3> counts = {};
  size_t step = sources.lastStep();
  for (OpIndex op : llvm::seq(sources.trace.steps[step].ir->ops().size())) {
    Certainty certainty = rootOf(sources.links(), {step, op}).certainty;
    // A guess that ends at the implicit module tells nothing.
    if (certainty == Certainty::Inferred && !sources.sourceLineOf({step, op}))
      certainty = Certainty::Lost;
    ++counts[llvm::to_underlying(certainty)];
  }
  Json result;
  for (auto [index, count] : llvm::enumerate(counts))
    result[nameOf(static_cast<Certainty>(index)).str()] = count;
  return result;
}

} // namespace lens
