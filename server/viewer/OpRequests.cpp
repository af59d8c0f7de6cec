// Requests about one op.

#include "lib/Trace/OpMark.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxEpisodesPerStep = 5;
constexpr size_t maxOpsListed = 8;

/// The op on the line, unless an edit has put another there than the marked.
static Expected<OpAt> findSelected(const PageQuery &query) {
  const Json &place = query.params.at("op");
  Expected<OpAt> op = query.op(place);
  std::string mark = query.params.value("mark", "");
  if (mark.empty() || (op && markOf(query.sources, *op) == mark))
    return op;
  llvm::consumeError(op.takeError());
  auto step = place.at("step").get<size_t>();
  if (step <= query.sources.lastStep())
    if (std::optional<OpAt> found = findMarked(query.sources, step, mark))
      return *found;
  return createStringError("it is gone since the last edit");
}

/// Adds to `omitted`, by step, how many it drops.
static void shorten(std::vector<HistoryEntry> &episodes, Json &omitted) {
  std::map<size_t, size_t> counts;
  std::erase_if(episodes, [&](const HistoryEntry &episode) {
    return ++counts[episode.step] > maxEpisodesPerStep;
  });
  for (auto [step, count] : counts)
    if (count > maxEpisodesPerStep)
      omitted[std::to_string(step)] = count - maxEpisodesPerStep;
  for (HistoryEntry &episode : episodes)
    episode.merged.resize(std::min(episode.merged.size(), maxOpsListed));
}

Expected<Json> onFollow(const PageQuery &query) {
  const SourceMap &sources = query.sources;
  Expected<OpAt> op = findSelected(query);
  if (!op)
    return op.takeError();

  OpHistory life = followOp(sources, *op);
  Json omitted = Json::object();
  shorten(life.future, omitted);
  shorten(life.past, omitted);
  size_t descendants = life.descendants.size();
  life.descendants.resize(std::min(descendants, maxOpsListed));

  Json result = renderHistory(sources, life);
  result["mark"] = markOf(sources, *op);
  result["omitted"] = std::move(omitted);
  result["descendantCount"] = descendants;
  std::optional<unsigned> line = sources.sourceLineOf(*op);
  result["sourceText"] = line ? sources.sourceText(*line) : "";
  return result;
}

/// Needs the lock on the replays.
static Error replayMissing(const PageQuery &query, size_t first, size_t last) {
  std::map<size_t, Provenance> &replays = query.notes.replays;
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
  return query.exhibit.source->replay(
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
    std::vector<OpIndex> kin = relativesOf(sources.links(), *op, step - 1);
    for (OpIndex input : ArrayRef(kin).take_front(maxOpsListed))
      inputs.push_back({step - 1, input});
  }
  Json findings = Json::array();
  if (inputs.empty())
    return findings;

  std::scoped_lock lock(query.notes.replaying);
  if (Error error =
          replayMissing(query, inputs.front().step + 1, inputs.back().step + 1))
    return error;
  for (OpAt input : inputs) {
    auto replay = query.notes.replays.find(input.step + 1);
    StepExplanation finding =
        explainStep(sources, input,
                    replay == query.notes.replays.end()
                        ? query.trace.steps[input.step + 1].provenance.get()
                        : &replay->second);
    findings.push_back(renderFinding(finding));
    findings.back().update({{"step", input.step + 1},
                            {"op", renderOp(sources, input)},
                            {"isIllegal", finding.isIllegal}});
  }
  return findings;
}

Expected<Json> onOpOfSource(const PageQuery &query) {
  const Listing &file = query.exhibit.file->listing();
  unsigned line = query.params.at("line").get<unsigned>() - 1;
  if (query.sources.lacksSourceText())
    return nullptr;
  OpIndex op = findWritten(file, opAtLineNumber(file, line),
                           query.trace.input().provenance->ops);
  return op == noId ? Json() : renderOp(query.sources, {0, op});
}

} // namespace lens
