// Requests about one op.

#include "lib/Trace/OpMark.h"
#include "server/viewer/ExplanationWriter.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxEntriesPerStep = 5;
constexpr size_t maxOpsListed = 8;

/// The op that has the mark, which an edit may have moved to another line.
static std::optional<OpAt> findMarkedOp(const PageQuery &query,
                                        const std::string &mark) {
  const Json &lineRef = query.params.at("op");
  std::optional<OpAt> op = llvm::expectedToOptional(query.op(lineRef));
  if (op && markOf(query.sources, *op) == mark)
    return op;
  auto step = lineRef.at("step").get<size_t>();
  if (step > query.sources.lastStep())
    return std::nullopt;
  return findMarked(query.sources, step, mark);
}

/// Adds to `omitted`, by step, how many it drops.
static void shorten(std::vector<HistoryEntry> &entries, Json &omitted) {
  std::map<size_t, size_t> counts;
  std::erase_if(entries, [&](const HistoryEntry &entry) {
    return ++counts[entry.step] > maxEntriesPerStep;
  });
  for (auto [step, count] : counts)
    if (count > maxEntriesPerStep)
      omitted[std::to_string(step)] = count - maxEntriesPerStep;
  for (HistoryEntry &entry : entries)
    entry.merged.resize(std::min(entry.merged.size(), maxOpsListed));
}

Expected<Json> onFollow(const PageQuery &query) {
  const SourceMap &sources = query.sources;
  std::optional<OpAt> op;
  if (std::string mark = query.params.value("mark", ""); !mark.empty())
    op = findMarkedOp(query, mark);
  else if (Error error = query.op(query.params.at("op")).moveInto(op))
    return error;
  if (!op)
    return nullptr;

  OpHistory history = followOp(sources, *op);
  Json omitted = Json::object();
  shorten(history.future, omitted);
  shorten(history.past, omitted);
  size_t descendants = history.descendants.size();
  history.descendants.resize(std::min(descendants, maxOpsListed));

  Json result = renderHistory(sources, history);
  result["mark"] = markOf(sources, *op);
  Maker maker = findMaker(sources, *op);
  result["maker"] = {{"step", maker.step}, {"link", nameOf(maker.certainty)}};
  result["omitted"] = std::move(omitted);
  result["descendantCount"] = descendants;
  std::optional<unsigned> line = sources.sourceLineOf(*op);
  result["sourceText"] = line ? sources.sourceText(*line) : "";
  return result;
}

/// Needs the lock on the replays.
static Error replayMissing(const PageQuery &query, size_t first, size_t last) {
  std::map<size_t, Provenance> &replays = query.caches.replays;
  auto needsReplay = [&](size_t step) {
    return query.trace.capabilities.canReplay &&
           query.trace.steps[step].provenance && !replays.contains(step);
  };
  while (first <= last && !needsReplay(first))
    ++first;
  while (first <= last && !needsReplay(last))
    --last;
  if (first > last)
    return Error::success();
  return query.shown.source->replay(
      query.trace, first, last,
      [&](size_t step, Provenance provenance) {
        replays[step] = std::move(provenance);
      },
      query.stop);
}

Expected<Json> onPatterns(const PageQuery &query) {
  const SourceMap &sources = query.sources;
  Expected<OpAt> op = query.op(query.params.at("op"));
  if (!op)
    return op.takeError();
  size_t first = std::max<size_t>(query.params.at("first").get<size_t>(), 1);
  size_t last =
      std::min(query.params.at("last").get<size_t>(), query.trace.ended);
  std::vector<OpAt> inputs;
  for (size_t step = first; step <= last; ++step) {
    std::vector<OpIndex> relatives =
        relativesOf(sources.links(), *op, step - 1);
    for (OpIndex input : ArrayRef(relatives).take_front(maxOpsListed))
      inputs.push_back({step - 1, input});
  }
  Json explanations = Json::array();
  if (inputs.empty())
    return explanations;

  std::scoped_lock lock(query.caches.replaying);
  if (Error error =
          replayMissing(query, inputs.front().step + 1, inputs.back().step + 1))
    return error;
  ExplanationWriter writer(/*isMarkdown=*/false);
  for (OpAt input : inputs) {
    auto replay = query.caches.replays.find(input.step + 1);
    StepExplanation explanation =
        explainStep(sources, input,
                    replay == query.caches.replays.end()
                        ? query.trace.steps[input.step + 1].provenance.get()
                        : &replay->second);
    explanations.push_back(renderExplanation(explanation));
    explanations.back().update(
        {{"step", input.step + 1},
         {"op", renderOp(sources, input)},
         {"summary",
          writer.describeVerdict(explanation, sources.nameOf(input))}});
  }
  return explanations;
}

Expected<Json> onOpOfSource(const PageQuery &query) {
  const Listing &file = query.shown.file->listing();
  unsigned line = query.params.at("line").get<unsigned>() - 1;
  if (query.sources.lacksSourceText())
    return nullptr;
  OpIndex op = findWritten(file, opAtLineNumber(file, line),
                           query.trace.input().provenance->ops);
  return op == noId ? Json() : renderOp(query.sources, {0, op});
}

} // namespace lens
