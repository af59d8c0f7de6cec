// Which request of the page goes where.

#include "server/viewer/PageQuery.h"
#include "server/viewer/Viewer.h"
#include "llvm/ADT/StringSwitch.h"

namespace lens {

static PageAnswer *findAnswer(StringRef method) {
  return llvm::StringSwitch<PageAnswer *>(method)
      .Case("diff", onDiff)
      .Case("rows", onRows)
      .Case("locate", onLocate)
      .Case("search", onSearch)
      .Case("line", onLine)
      .Case("functions", onFunctions)
      .Case("census", onCensus)
      .Case("reproducer", onReproducer)
      .Case("follow", onFollow)
      .Case("patterns", onPatterns)
      .Case("opOfSource", onOpOfSource)
      .Case("value", onValue)
      .Case("graph", onGraph)
      .Case("types", onTypes)
      .Case("offers", onOffers)
      .Case("command", onCommand)
      .Default(nullptr);
}

bool Viewer::changesState(StringRef method) {
  return llvm::is_contained({"setPipeline", "arrange", "cursor"}, method);
}

bool Viewer::serves(StringRef method) {
  return findAnswer(method) || changesState(method) ||
         llvm::is_contained({"complete", "check", "reveal"}, method);
}

Expected<Json> Viewer::handle(StringRef method, const Json &params,
                              const std::stop_token &stop) {
  auto line = [&] { return std::max(params.at("line").get<int>(), 1) - 1; };
  if (method == "complete")
    return completeInPipeline(params);
  if (method == "check")
    return checkPipeline(workers, params, stop);
  if (method == "setPipeline") {
    setPipeline(params.at("pipeline"),
                params.value("runLine", Json()).get<std::optional<size_t>>());
    return nullptr;
  }
  if (method == "cursor") {
    moveCursor(line(), params.value("view", Json()));
    return nullptr;
  }
  if (method == "reveal") {
    if (!reveal)
      return createStringError("the file is not open in an editor");
    reveal(line());
    return nullptr;
  }

  std::unique_lock lock(mutex);
  std::shared_ptr<const ShownTrace> shown = exhibit;
  lock.unlock();
  if (!shown || params.at("trace") != shown->id)
    return createStringError("that trace has been replaced");
  if (!shown->trace.capabilities.hasPipeline &&
      llvm::is_contained({"arrange", "offers", "command"}, method))
    return createStringError("a log has no pipeline");
  if (method == "arrange")
    return arrange(*shown, params.at("edit"));
  if (!shown->trace.capabilities.holdsAllIR && method == "census")
    return Json::array();
  if (!shown->trace.capabilities.holdsAllIR)
    return findAnswer(method)(
        {workers, withStepsFor(*shown, method, params), params, stop});
  return findAnswer(method)({workers, *shown, params, stop});
}

} // namespace lens
