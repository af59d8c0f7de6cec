// Which request of the page goes where.

#include "server/viewer/PageQuery.h"
#include "server/viewer/Viewer.h"

namespace lens {

namespace {

/// What a request needs of a trace that may have no pipeline, or not all IR.
enum class Needs : uint8_t {
  NoSteps,
  NamedSteps,
  NearbySteps,
  AllSteps,
  Pipeline
};

/// A request that only reads a trace.
struct TraceMethod {
  StringRef name;
  PageHandler *handler;
  Needs needs = Needs::NamedSteps;
};

} // namespace

template <StepHandler *Handler>
static Expected<Json> withStep(const PageQuery &query) {
  Expected<size_t> step = query.step();
  return step ? Handler(query, *step) : step.takeError();
}

template <DiffHandler *Handler>
static Expected<Json> withDiff(const PageQuery &query) {
  Expected<std::shared_ptr<const ShownDiff>> diff = query.shownDiff();
  return diff ? Handler(query, **diff) : diff.takeError();
}

constexpr auto traceMethods = std::to_array<TraceMethod>({
    {"diff", withDiff<onDiff>},
    {"rows", withDiff<onRows>},
    {"locate", withDiff<onLocate>},
    {"search", withDiff<onSearch>},
    {"searchSteps", onSearchSteps, Needs::NoSteps},
    {"line", withDiff<onLine>},
    {"source", withDiff<onSource>},
    {"sourceText", withDiff<onSourceText>},
    {"openSource", withDiff<onOpenSource>},
    {"functions", withStep<onFunctions>},
    {"statistics", onStatistics, Needs::AllSteps},
    {"reproducer", onReproducer},
    {"expand", onExpand, Needs::Pipeline},
    {"innerSteps", onInnerSteps, Needs::Pipeline},
    {"follow", onFollow, Needs::NearbySteps},
    {"patterns", onPatterns},
    {"copies", onCopies},
    {"opOfSource", onOpOfSource},
    {"value", withDiff<onValue>},
    {"alias", withDiff<onAlias>},
    {"graph", withDiff<onGraph>},
    {"types", withStep<onTypes>},
    {"offers", withStep<onOffers>, Needs::Pipeline},
    {"left", onLeft, Needs::NoSteps},
    {"finish", onFinish, Needs::Pipeline},
    {"cancelFinish", onCancelFinish, Needs::Pipeline},
    {"command", onCommand, Needs::Pipeline},
});

std::vector<StringRef> Viewer::methods() {
  std::vector<StringRef> all = {"setPipeline", "editPipeline", "setCompilation",
                                "cursor",      "complete",     "check",
                                "reveal",      "restore",      "setChunk"};
  for (const TraceMethod &method : traceMethods)
    all.push_back(method.name);
  return all;
}

bool Viewer::serves(StringRef method) {
  return llvm::is_contained(methods(), method);
}

bool Viewer::changesState(StringRef method) {
  return llvm::is_contained({"setPipeline", "editPipeline", "setCompilation",
                             "setChunk", "cursor", "restore"},
                            method);
}

/// Loads the steps that a `StepRef`, `DiffRef` or `LineRef` in `params` names.
static ShownTrace withStepsFor(ShownTrace shown, const Json &params,
                               bool withNeighbours) {
  std::vector<size_t> steps;
  for (const char *path : {"/step", "/base", "/op/step", "/anchor/step"})
    if (Json::json_pointer pointer(path); params.contains(pointer))
      steps.push_back(params[pointer]);
  shown.trace = shown.source->loadSteps(shown.trace, steps, withNeighbours);
  return shown;
}

/// `shown`, or a trace inside one of its steps; or null.
static Expected<std::shared_ptr<const ShownTrace>>
findTrace(const std::shared_ptr<const ShownTrace> &shown, unsigned id,
          const std::stop_token &stop) {
  if (!shown || id == shown->id)
    return shown;
  if (std::shared_ptr<const ShownTrace> inner = shown->findInner(id))
    return inner;
  return findWindow(*shown, id, stop);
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
  if (method == "setCompilation") {
    setCompilation(params.at("compilation"));
    return nullptr;
  }
  if (method == "setChunk") {
    auto number = params.at("chunk").get<std::optional<unsigned>>();
    setChunk(number ? std::optional(std::max(*number, 1U) - 1) : std::nullopt);
    return nullptr;
  }
  if (method == "restore") {
    if (Error error = restore(params.at("choices")))
      return error;
    return nullptr;
  }
  if (method == "cursor") {
    moveCursor(line(),
               params.value("view", Json()).get<std::optional<std::string>>());
    return nullptr;
  }
  if (method == "reveal") {
    if (!editor.reveal)
      return createStringError("the file is not open in an editor");
    editor.reveal(id, line());
    return nullptr;
  }

  std::shared_ptr<const ShownTrace> shown;
  if (Error error =
          findTrace(shownTrace(), params.at("trace"), stop).moveInto(shown))
    return error;
  if (!shown)
    return createStringError("that trace has been replaced");
  const Capabilities &capabilities = shown->trace.capabilities;
  const auto *found =
      std::ranges::find(traceMethods, method, &TraceMethod::name);
  bool isEdit = method == "editPipeline";
  if ((!capabilities.hasPipeline || !shown->source) &&
      (isEdit || found->needs == Needs::Pipeline))
    return createStringError(shown->source ? "a log has no pipeline"
                                           : "inner steps have no pipeline");
  if (isEdit)
    return editPipeline(*shown, params.at("edit"));
  if (capabilities.holdsAllIR || found->needs == Needs::NoSteps)
    return found->handler({workers, editor, *shown, params, stop, lastTraceId});
  if (found->needs == Needs::AllSteps || !shown->source)
    return createStringError("the trace is too large for that");
  return found->handler(
      {workers, editor,
       withStepsFor(*shown, params, found->needs == Needs::NearbySteps), params,
       stop, lastTraceId});
}

} // namespace lens
