#include "server/cli/FollowReport.h"
#include "lib/Support/Strings.h"
#include "server/cli/TraceReport.h"
#include "llvm/Support/WithColor.h"

namespace lens {

constexpr size_t lastStep = ~size_t{0};
constexpr size_t maxOpsShown = 12;
constexpr size_t maxMergesShown = 3;

std::optional<FollowedLine> FollowedLine::parse(StringRef text) {
  FollowedLine place;
  if (text.consume_front("last:")) {
    place.step = lastStep;
  } else if (text.contains(':')) {
    if (text.consumeInteger(10, place.step.emplace()) ||
        !text.consume_front(":"))
      return std::nullopt;
  }
  if (text.getAsInteger(10, place.line) || place.line == 0)
    return std::nullopt;
  return place;
}

Expected<OpAt> FollowedLine::find(const SourceMap &sources,
                                  const Snapshot &file) const {
  OpAt found{step == lastStep ? sources.lastStep() : step.value_or(0)};
  if (found.step > sources.lastStep())
    return createStringError(
        formatv("there is no result of step {0}. The last is that of step {1}",
                found.step, sources.lastStep()));
  const StepIR &stage = *sources.trace.at(found.step).stage;
  if (step || sources.lacksSourceText())
    found.op = findPrinted(stage.listing(), line - 1, stage.ops());
  else
    found.op = findWritten(
        file.listing(), opAtLineNumber(file.listing(), line - 1), stage.ops());
  if (found.op != noId)
    return found;
  return createStringError(
      formatv("there is no op to follow on line {0} of {1}", line,
              step ? formatv("step {0}", found.step).str() : "the file"));
}

/// As in `3:17  %0 = arith.addi ...`, where `--follow` takes the place.
static std::string describe(const SourceMap &sources, OpAt op) {
  return formatv("{0,-9} {1}",
                 formatv("{0}:{1}", op.step, sources.printedLineOf(op) + 1),
                 sources.textOf(op));
}

static void printEpisode(const SourceMap &sources, const HistoryEntry &episode,
                         raw_ostream &os) {
  auto printDetail = [&](const Twine &detail) {
    os.indent(26) << detail << '\n';
  };
  os << formatv("      {0,-9} {1}\n", nameOf(episode.fate),
                describe(sources, episode.op));
  if (!episode.patterns.empty())
    printDetail("by " + llvm::join(episode.patterns, ", then "));
  if (episode.certainty == Certainty::Inferred)
    printDetail("its source is inferred");
  else if (episode.certainty == Certainty::Lost)
    printDetail("its source is unknown");
  for (OpAt merged : ArrayRef(episode.merged).take_front(maxMergesShown))
    printDetail("takes the place of " + describe(sources, merged));
  if (episode.merged.size() > maxMergesShown)
    printDetail(
        formatv("and of {0:N} more", episode.merged.size() - maxMergesShown));
}

static void printMore(size_t count, raw_ostream &os) {
  if (count > maxOpsShown)
    os << formatv("      and {0:N} more\n", count - maxOpsShown);
}

static void printEpisodes(const SourceMap &sources,
                          ArrayRef<HistoryEntry> episodes, raw_ostream &os) {
  while (!episodes.empty()) {
    size_t step = episodes.front().step;
    ArrayRef<HistoryEntry> ofStep = episodes.take_while(
        [&](const HistoryEntry &episode) { return episode.step == step; });
    episodes = episodes.drop_front(ofStep.size());
    os << formatv("{0,4}  {1}\n", step, labelOf(sources.trace.at(step).name));
    for (const HistoryEntry &episode : ofStep.take_front(maxOpsShown))
      printEpisode(sources, episode, os);
    printMore(ofStep.size(), os);
  }
}

void printHistory(const SourceMap &sources, const OpHistory &life,
                  raw_ostream &os) {
  auto printHeading = [&](const Twine &heading) {
    llvm::WithColor(os << '\n', raw_ostream::SAVEDCOLOR, /*Bold=*/true)
        << heading;
    os << '\n';
  };
  printHeading("Following " + describe(sources, life.op));
  if (std::optional<unsigned> line = sources.sourceLineOf(life.op)) {
    printHeading(formatv(
        "It comes from line {0}{1}{2}:", *line,
        sources.trace.isOfLog() ? " of step 0" : "",
        life.root.certainty == Certainty::Exact ? "" : ", by inference"));
    os << "      " << sources.sourceText(*line) << '\n';
  } else {
    printHeading("It comes from no line of the file.");
  }
  printEpisodes(sources, life.past, os);
  if (life.op.step == sources.lastStep())
    return;

  printHeading(life.future.empty() ? "No later step touches it."
                                   : "In later steps:");
  printEpisodes(sources, life.future, os);
  printHeading(life.descendants.empty()
                   ? "In the end nothing is left of it."
                   : "In the end it is " +
                         countOf(life.descendants.size(), "op") + ":");
  for (OpAt op : ArrayRef(life.descendants).take_front(maxOpsShown))
    os << "      " << describe(sources, op) << '\n';
  printMore(life.descendants.size(), os);
}

Json countTracedBack(const SourceMap &sources) {
  std::array<size_t, 3> counts = {};
  size_t step = sources.lastStep();
  for (OpIndex op : llvm::seq(sources.trace.at(step).stage->ops().size())) {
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
