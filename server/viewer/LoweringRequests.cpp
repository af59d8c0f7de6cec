// Requests about a lowering that has not come to its end.

#include "server/trace/FinishLowering.h"
#include "server/viewer/PageQuery.h"
#include "server/viewer/RenderLeftOps.h"

using namespace std::chrono_literals;

namespace lens {

/// The page shows what is known by then, and asks again.
constexpr auto maxWait = 300ms;

/// The pipeline's calls do not count the entries that are switched off.
static size_t entryOfCall(const EditablePipeline &pipeline, size_t call) {
  for (auto [index, entry] : llvm::enumerate(pipeline.entries))
    if (!entry.isOff && call-- == 0)
      return index;
  return pipeline.entries.size();
}

/// The caches own the background work, so that must not own them.
static ShownTrace withoutCaches(const ShownTrace &shown) {
  return {shown.id,       shown.file,  shown.source,
          shown.pipeline, shown.trace, nullptr};
}

static Json renderLeft(const ShownTrace &shown, const LeftOps &left,
                       const LoweringAdvice &advice, bool isComplete) {
  Json ops = Json::array();
  for (const LeftOp &op : left.ops) {
    Json &rendered = ops.emplace_back(renderLeftOp(op, advice, shown.trace));
    if (auto found = advice.byOp.find(op.name); found != advice.byOp.end())
      rendered["index"] =
          entryOfCall(shown.pipeline, found->second.insertion.call);
  }
  std::optional<LoweringTarget> target = targetOfTrace(shown.trace);
  return {{"target", target ? Json(nameOf(*target)) : Json()},
          {"isPartial", left.isPartial},
          {"ops", std::move(ops)},
          {"casts", left.casts},
          {"wasTried", advice.wasTried},
          {"isCut", advice.isCut},
          {"isComplete", isComplete}};
}

Expected<Json> onLeft(const PageQuery &query) {
  if (!query.shown.source || !targetOfTrace(query.trace))
    return renderLeft(query.shown, {}, {}, true);
  auto work = [&workers = query.workers, shown = withoutCaches(query.shown)](
                  auto publish, const std::stop_token &stop) {
    LeftOps left =
        findLeftOps(*shown.source, SourceMap(shown.trace, shown.file->text()));
    publish(renderLeft(shown, left, {}, false));
    LoweringAdvice advice = findMissingPasses(
        {workers, *shown.source, shown.trace, shown.pipeline.choice}, left,
        stop);
    publish(renderLeft(shown, left, advice, true));
  };
  auto answer = query.caches.left.get(
      0, work, std::chrono::steady_clock::now() + maxWait, query.stop);
  return answer->is_null() ? renderLeft(query.shown, {}, {}, false) : *answer;
}

static Json renderFinish(const ShownTrace &shown, const Finish &finish,
                         bool isComplete) {
  return {{"passes", finish.insertion.passes},
          {"index", entryOfCall(shown.pipeline, finish.insertion.call)},
          {"left", finish.left},
          {"isComplete", isComplete}};
}

Expected<Json> onFinish(const PageQuery &query) {
  if (query.trace.canGoOn() || !query.trace.latest().outcome.succeeded())
    return createStringError("the pipeline has not run to its end");
  auto work = [&workers = query.workers, shown = withoutCaches(query.shown)](
                  auto publish, const std::stop_token &stop) {
    Finish finish = finishLowering(
        {workers, *shown.source, shown.trace, shown.pipeline.choice},
        [&](const Finish &soFar) {
          publish(renderFinish(shown, soFar, false));
        },
        stop);
    if (!stop.stop_requested())
      publish(renderFinish(shown, finish, true));
  };
  auto answer = query.caches.finish.get(
      0, work, std::chrono::steady_clock::now() + maxWait, query.stop);
  return answer->is_null() ? renderFinish(query.shown, {}, false) : *answer;
}

Expected<Json> onCancelFinish(const PageQuery &query) {
  query.caches.finish.cancel(0);
  return nullptr;
}

} // namespace lens
