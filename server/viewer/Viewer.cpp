#include "server/viewer/Viewer.h"
#include "lib/Graph/Graph.h"
#include "server/viewer/Render.h"
#include "llvm/Support/Path.h"

namespace lens {

constexpr size_t maxRowsPerRequest = 1000;

void Viewer::show(SnapshotPtr snapshot) {
  std::scoped_lock lock(mutex);
  input = std::move(snapshot);
  state["name"] = llvm::sys::path::filename(input->name);
  invalidate();
}

void Viewer::withdraw(const std::string &reason) {
  std::scoped_lock lock(mutex);
  tracing.run([this](const std::stop_token &) { cache.clear(); });
  input = nullptr;
  trace = nullptr;
  isBusy = false;
  state["trace"] = nullptr;
  state["problems"] = renderProblems(makeErrorDiagnostic(reason), Text(""));
  publish();
}

void Viewer::setPipeline(std::string text, std::optional<size_t> runLine) {
  std::scoped_lock lock(mutex);
  givenPipeline = std::move(text);
  chosenRunLine = runLine;
  if (!StringRef(givenPipeline).trim().empty()) {
    state["pipeline"] = givenPipeline;
    state["pipelineSource"] = nameOf(PipelineSource::User);
    state["pipelineError"] = nullptr;
  }
  invalidate();
}

void Viewer::subscribe(const void *owner, Listener listener) {
  std::scoped_lock lock(mutex);
  bool isFirst = listeners.empty();
  listeners[owner] = std::move(listener);
  if (isFirst && isBusy)
    invalidate();
  else
    publish();
}

void Viewer::unsubscribe(const void *owner) {
  std::scoped_lock lock(mutex);
  listeners.erase(owner);
  if (listeners.empty())
    tracing.cancel();
}

bool Viewer::hasListeners() {
  std::scoped_lock lock(mutex);
  return !listeners.empty();
}

void Viewer::invalidate() {
  isBusy = input != nullptr;
  if (isBusy && !listeners.empty())
    tracing.run(std::bind_front(&Viewer::retrace, this, input, givenPipeline,
                                chosenRunLine));
  publish();
}

void Viewer::publish() {
  state["busy"] = isBusy;
  for (const Listener &listener : llvm::make_second_range(listeners))
    listener(state);
}

void Viewer::update(const std::stop_token &stop, function_ref<void()> change) {
  std::scoped_lock lock(mutex);
  if (stop.stop_requested())
    return;
  change();
  publish();
}

void Viewer::retrace(const SnapshotPtr &snapshot, const std::string &given,
                     std::optional<size_t> runLine,
                     const std::stop_token &stop) {
  PipelineChoice pipeline =
      choosePipeline(workers, *snapshot, given, stop, runLine);
  Trace current;
  auto setVerdict = [&](Json pipelineError, ArrayRef<Diagnostic> problems) {
    state["pipeline"] = pipeline.text;
    state["pipelineSource"] = nameOf(pipeline.source);
    state["pipelineError"] = std::move(pipelineError);
    state["problems"] = renderProblems(problems, snapshot->text());
  };
  auto setTrace = [&] {
    traceId += current.ended == 0;
    trace = std::make_shared<Trace>(current);
    state["trace"] = renderTrace(current, traceId, snapshot->text());
  };
  auto onProgress = [&] {
    update(stop, [&] {
      setVerdict(nullptr, {});
      setTrace();
    });
  };
  Error error = cache.run(snapshot, pipeline, current, onProgress, stop);

  Json pipelineError;
  std::vector<Diagnostic> problems;
  if (!current.input.outcome.succeeded())
    problems = current.input.outcome.diagnostics;
  llvm::handleAllErrors(
      std::move(error),
      [&](const PipelineError &mistake) {
        pipelineError = renderPipelineError(mistake, pipeline.text);
      },
      [&](const llvm::ErrorInfoBase &other) {
        problems.push_back(makeErrorDiagnostic(other.message()));
      });
  update(stop, [&] {
    isBusy = false;
    setVerdict(pipelineError, problems);
    // With a wrong pipeline, the input alone is better than an empty page.
    if (!trace && current.input.stage)
      setTrace();
  });
}

bool Viewer::serves(StringRef method) {
  return llvm::is_contained(
      {"setPipeline", "diff", "rows", "functions", "graph"}, method);
}

Expected<Json> Viewer::handle(StringRef method, const Json &params,
                              const std::stop_token &stop) {
  if (method == "setPipeline") {
    setPipeline(params.at("pipeline"));
    return nullptr;
  }

  std::shared_ptr<const Trace> shown;
  {
    std::scoped_lock lock(mutex);
    if (params.at("trace") == traceId)
      shown = trace;
  }
  if (!shown)
    return createStringError("that trace has been replaced");
  auto number = params.at("step").get<size_t>();
  if (number > shown->steps.size())
    return createStringError("there is no such step");
  const TracedStep &step = shown->at(number);
  if (!step.stage)
    return createStringError("that step has no result");

  if (method == "diff")
    return renderDiff(*step.diff());
  if (method == "graph")
    return drawGraph(*step.listing(), params, stop);
  if (method == "rows") {
    auto begin = params.at("begin").get<size_t>();
    auto end = params.at("end").get<size_t>();
    if (end < begin || end - begin > maxRowsPerRequest)
      return createStringError("ask for 0 to " + Twine(maxRowsPerRequest) +
                               " rows");
    return renderRows(*step.diff(), begin, end);
  }
  Json functions = Json::array();
  for (const FunctionSummary &function : listFunctions(*step.listing()))
    functions.push_back({{"name", function.name}, {"ops", function.ops}});
  return functions;
}

Expected<Json> Viewer::drawGraph(const Listing &listing, const Json &params,
                                 const std::stop_token &stop) {
  Expected<GraphPage> page =
      buildGraph(listing, {params.at("function"), params.at("controlFlow"),
                           params.at("page")});
  if (!page)
    return page.takeError();
  Expected<std::string> svg =
      workers.convert(LayoutJob{"svg"}, page->dot, stop);
  if (!svg)
    return svg.takeError();
  return Json{{"svg", *svg}, {"pages", page->pages}, {"hidden", page->hidden}};
}

std::shared_ptr<Viewer> Viewers::show(const std::string &id,
                                      SnapshotPtr snapshot) {
  std::scoped_lock lock(mutex);
  std::shared_ptr<Viewer> &viewer = byId[id];
  if (!viewer)
    viewer = std::make_shared<Viewer>(workers);
  viewer->show(std::move(snapshot));
  return viewer;
}

void Viewers::close(const std::string &id) {
  std::scoped_lock lock(mutex);
  auto found = byId.find(id);
  if (found == byId.end())
    return;
  found->second->withdraw("The document is no longer open in the editor.");
  if (!found->second->hasListeners())
    byId.erase(found);
}

std::shared_ptr<Viewer> Viewers::find(const std::string &id) {
  std::scoped_lock lock(mutex);
  auto found = byId.find(id);
  return found == byId.end() ? nullptr : found->second;
}

} // namespace lens
