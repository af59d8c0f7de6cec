// Requests about one op.

#include "lib/Trace/OpMark.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxEntriesPerStep = 5;
constexpr size_t maxOpsListed = 8;
constexpr size_t maxMergesListed = 2;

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

/// Adds to `omitted`, by step, how many entries and merged ops it drops.
static void shorten(std::vector<HistoryEntry> &entries, Json &omitted) {
  auto omit = [&](size_t step, size_t count) {
    std::string key = std::to_string(step);
    omitted[key] = omitted.value(key, size_t{0}) + count;
  };
  std::map<size_t, size_t> counts;
  std::erase_if(entries, [&](const HistoryEntry &entry) {
    return ++counts[entry.step] > maxEntriesPerStep;
  });
  for (auto [step, count] : counts)
    if (count > maxEntriesPerStep)
      omit(step, count - maxEntriesPerStep);
  for (HistoryEntry &entry : entries) {
    if (entry.merged.size() <= maxMergesListed)
      continue;
    omit(entry.step, entry.merged.size() - maxMergesListed);
    entry.merged.resize(maxMergesListed);
  }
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

Expected<Json> onCopies(const PageQuery &query) {
  Expected<OpAt> op = query.op(query.params.at("op"));
  if (!op)
    return op.takeError();
  Json copies = Json::array();
  if (!query.shown.source)
    return copies;
  Expected<std::vector<CopyExplanation>> all = explainCopies(
      query.sources, query.shown.file->listing(), *op, [&](size_t step) {
        return query.caches.bufferCauses.get(*query.shown.source, query.trace,
                                             step, query.stop);
      });
  if (!all)
    return all.takeError();
  for (const CopyExplanation &explanation : *all) {
    Json &phrases =
        copies.emplace_back(renderCopy(query.sources, explanation))["phrases"];
    for (const Phrase &phrase : explanation.phrases())
      phrases.push_back(
          {{"text", phrase.text},
           {"isCode", phrase.isCode},
           {"op", phrase.op.op == noId ? Json()
                                       : renderOp(query.sources, phrase.op)}});
  }
  return copies;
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
