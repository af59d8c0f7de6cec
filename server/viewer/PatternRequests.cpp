// The request for the patterns that steps have tried on an op.

#include "lib/Trace/OpHistory.h"
#include "server/viewer/ExplanationWriter.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/RenderOps.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

constexpr size_t maxGroupsPerStep = 12;

namespace {

/// What stands for the op in the input of a step.
struct Relatives {
  size_t step = 0;
  std::vector<OpIndex> ops;
  /// The op itself, if it is among them.
  OpIndex self = noId;
};

/// Ops of one name, to which a step did the same.
struct Group {
  OpAt first;
  StepExplanation explanation;
  std::string summary;
  StringRef relation;
  size_t count = 0;

  /// The op itself leads, and those on which nothing was tried come last.
  auto rank() const {
    return std::tuple(
        !explanation.isIllegal, relation != "self",
        llvm::none_of(explanation.tries, std::mem_fn(&PatternTry::hasApplied)),
        explanation.verdict != RewriteVerdict::Rewritten,
        explanation.tries.empty());
  }
};

} // namespace

/// For each step from `first` to `last` whose input has any.
static std::vector<Relatives> findRelatives(const SourceMap &sources, OpAt op,
                                            size_t first, size_t last) {
  TraceLinks links = sources.links();
  size_t maker = findMaker(sources, op).step;
  std::vector<Relatives> all;
  for (size_t step = first; step <= std::min(last, op.step); ++step)
    if (std::vector<OpIndex> ancestor = relativesOf(links, op, step - 1);
        !ancestor.empty())
      all.push_back({step, ancestor, step > maker ? ancestor.front() : noId});

  for (Relatives next{op.step + 1, {op.op}, op.op};
       next.step <= last && !next.ops.empty(); ++next.step) {
    if (next.step >= first)
      all.push_back(next);
    if (next.step == last)
      break;
    next.ops =
        descendantsOf(links, next.step - 1, std::move(next.ops), next.step);
    if (next.self != noId)
      next.self = survivorOf(*links[next.step], next.self);
  }
  return all;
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

static std::string keyOf(const Group &group, StringRef opName) {
  std::string key =
      (group.relation + "\n" + opName + "\n" + group.summary).str();
  for (const PatternTry &tried : group.explanation.tries)
    key += formatv("\n{0} {1} {2} {3}", tried.pattern, tried.op,
                   tried.hasApplied, tried.reason);
  return key;
}

/// Needs the lock on the replays.
static std::vector<Group> explainAll(const PageQuery &query, OpAt selected,
                                     const Relatives &relatives) {
  size_t step = relatives.step;
  auto replay = query.caches.replays.find(step);
  StepExplainer explainer(query.sources, step,
                          replay == query.caches.replays.end()
                              ? query.trace.steps[step].provenance.get()
                              : &replay->second);
  ExplanationWriter writer(/*isMarkdown=*/false);
  StringRef ofOthers = step <= selected.step ? "ancestor" : "descendant";
  std::vector<Group> groups;
  llvm::StringMap<size_t> indices;
  for (OpIndex op : relatives.ops) {
    Group group{{step - 1, op}, explainer.explain(op)};
    StringRef name = query.sources.nameOf(group.first);
    group.summary = writer.describeVerdict(group.explanation, name);
    group.relation = op == relatives.self ? "self" : ofOthers;
    auto [index, isNew] =
        indices.try_emplace(keyOf(group, name), groups.size());
    if (isNew)
      groups.push_back(std::move(group));
    ++groups[index->second].count;
  }
  std::ranges::stable_sort(groups, {}, &Group::rank);
  return groups;
}

Expected<Json> onPatterns(const PageQuery &query) {
  Expected<OpAt> op = query.op(query.params.at("op"));
  if (!op)
    return op.takeError();
  std::vector<Relatives> steps = findRelatives(
      query.sources, *op,
      std::max<size_t>(query.params.at("first").get<size_t>(), 1),
      std::min(query.params.at("last").get<size_t>(), query.trace.ended));
  Json rendered = Json::array();
  if (steps.empty())
    return rendered;

  std::scoped_lock lock(query.caches.replaying);
  if (Error error = replayMissing(query, steps.front().step, steps.back().step))
    return error;
  for (const Relatives &relatives : steps) {
    std::vector<Group> groups = explainAll(query, *op, relatives);
    Json explanations = Json::array();
    size_t omitted = relatives.ops.size();
    for (const Group &group : ArrayRef(groups).take_front(maxGroupsPerStep)) {
      omitted -= group.count;
      explanations.emplace_back(renderExplanation(group.explanation))
          .update({{"op", renderOp(query.sources, group.first)},
                   {"count", group.count},
                   {"relation", group.relation},
                   {"summary", group.summary}});
    }
    rendered.push_back({{"step", relatives.step},
                        {"explanations", std::move(explanations)},
                        {"omitted", omitted}});
  }
  return rendered;
}

} // namespace lens
