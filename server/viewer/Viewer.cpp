#include "server/viewer/Viewer.h"
#include "lib/Support/Strings.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/TraceInput.h"
#include "server/viewer/Render.h"
#include "server/viewer/ShownTrace.h"
#include "llvm/Support/Path.h"

namespace lens {

Viewer::Viewer(WorkerPool &workers, Reveal reveal)
    : workers(workers), reveal(std::move(reveal)),
      state({{"name", ""},
             {"pipeline", ""},
             {"pipelineSource", "none"},
             {"hint", ""},
             {"isRearranged", false},
             {"pipelineError", nullptr},
             {"runLines", Json::array()},
             {"problems", Json::array()},
             {"trace", nullptr},
             {"hasEditor", this->reveal != nullptr},
             {"cursor", nullptr}}) {}

void Viewer::show(SnapshotPtr snapshot, std::shared_ptr<TraceSource> log) {
  std::scoped_lock lock(mutex);
  inputLog = std::move(log);
  input = std::move(snapshot);
  state["name"] = llvm::sys::path::filename(input->name);
  invalidate();
}

void Viewer::withdraw(const std::string &reason) {
  reportUnreadable(reason);
  std::scoped_lock lock(mutex);
  tracing.run([this](const std::stop_token &) { cache.reset(); });
  exhibit = nullptr;
  state["trace"] = nullptr;
  publish();
}

void Viewer::reportUnreadable(const std::string &reason) {
  std::scoped_lock lock(mutex);
  tracing.cancel();
  input = nullptr;
  inputLog = nullptr;
  isBusy = false;
  state["problems"] = renderProblems(makeErrorDiagnostic(reason), Text(""));
  publish();
}

void Viewer::setPipeline(std::string text, std::optional<size_t> runLine) {
  std::scoped_lock lock(mutex);
  PipelineRequest earlier = std::exchange(wish, {std::move(text), runLine});
  earlierWishes.clear();
  if (!StringRef(wish.text).trim().empty()) {
    if (earlier.arranged && !runLine)
      wish.arranged.emplace(PipelineChoice{wish.text, PipelineSource::User})
          .keepSwitchedOff(*earlier.arranged);
    state["pipeline"] = wish.text;
    state["pipelineSource"] = nameOf(PipelineSource::User);
    state["pipelineError"] = nullptr;
  }
  invalidate();
}

Expected<Json> Viewer::arrange(const ShownTrace &shown, const Json &edit) {
  std::scoped_lock lock(mutex);
  if (!state["problems"].empty())
    return createStringError(
        "the steps cannot be changed until the file is mended");
  if (edit.at("action") == "undo") {
    if (earlierWishes.empty())
      return createStringError("there is nothing to undo");
    wish = std::move(earlierWishes.back());
    earlierWishes.pop_back();
  } else {
    Expected<Arrangement> arranged = shown.pipeline.edited(edit);
    if (!arranged)
      return arranged.takeError();
    earlierWishes.push_back(wish);
    wish.arranged = std::move(*arranged);
  }
  invalidate();
  return nullptr;
}

void Viewer::moveCursor(unsigned line, const Json &view) {
  std::scoped_lock lock(mutex);
  state["cursor"] = {
      {"line", line + 1}, {"move", ++cursorMoves}, {"view", view}};
  publish();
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
  if (isBusy && !listeners.empty() && inputLog)
    tracing.run(std::bind_front(&Viewer::exhibitLog, this, input, inputLog));
  else if (isBusy && !listeners.empty())
    tracing.run(std::bind_front(&Viewer::retrace, this, input, wish));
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

void Viewer::exhibitLog(const SnapshotPtr &snapshot,
                        const std::shared_ptr<TraceSource> &log,
                        const std::stop_token &stop) {
  llvm::cantFail(log->read({}, [] {}, stop));
  std::shared_ptr<const ShownTrace> replaced;
  update(stop, [&] {
    replaced = std::exchange(exhibit, std::make_shared<ShownTrace>(
                                          ++traces, snapshot, Arrangement({}),
                                          log->trace(),
                                          std::make_shared<ViewCaches>(), log));
    isBusy = false;
    state.update({{"pipeline", ""},
                  {"pipelineSource", nameOf(PipelineSource::None)},
                  {"pipelineError", nullptr},
                  {"problems", Json::array()},
                  {"trace", renderTrace(*exhibit)}});
  });
}

static std::vector<Diagnostic> problemsOfInput(const Trace &trace,
                                               const Snapshot &file,
                                               const Toolchain &toolchain) {
  std::vector<Diagnostic> problems = trace.input().outcome.diagnostics;
  if (trace.input().outcome.succeeded() || problems.empty())
    return {};
  if (StringRef advice = adviceOnInput(file, toolchain); !advice.empty())
    problems.push_back({Severity::Remark, advice.str()});
  return problems;
}

bool Viewer::hasTraced() const {
  return exhibit && exhibit->trace.capabilities.isParsed;
}

void Viewer::retrace(const SnapshotPtr &snapshot, const PipelineRequest &wanted,
                     const std::stop_token &stop) {
  Arrangement arrangement =
      wanted.arranged
          ? *wanted.arranged
          : Arrangement(choosePipeline(workers, *snapshot, wanted.text, stop,
                                       wanted.runLine));
  const PipelineChoice &pipeline = arrangement.choice;
  if (pipeline.source == PipelineSource::None && !arrangement.isEdited)
    if (std::shared_ptr<TraceSource> log = findStoredTrace(*snapshot))
      return exhibitLog(snapshot, log, stop);
  Json runLines = renderRunLines(snapshot->text());
  std::shared_ptr<TraceSource> source =
      makePipelineSource(workers, snapshot, pipeline, &cache);
  auto notes = std::make_shared<ViewCaches>();
  // It may have work to stop, and so is let go of outside of the lock.
  std::shared_ptr<const ShownTrace> replaced;
  auto setVerdict = [&](Json pipelineError, ArrayRef<Diagnostic> problems) {
    state["pipeline"] = pipeline.text;
    state["pipelineSource"] = nameOf(pipeline.source);
    state["hint"] = hintAbout(pipeline, workers.toolchain);
    state["isRearranged"] = arrangement.isEdited;
    state["pipelineError"] = std::move(pipelineError);
    state["runLines"] = runLines;
    state["problems"] = renderProblems(problems, snapshot->text());
  };
  auto setTrace = [&] {
    if (!exhibit || exhibit->notes != notes) {
      ++traces;
      replaced = exhibit;
    }
    exhibit = std::make_shared<ShownTrace>(traces, snapshot, arrangement,
                                           source->trace(), notes, source);
    state["trace"] = renderTrace(*exhibit);
  };
  auto onProgress = [&] {
    update(stop, [&] {
      setVerdict(nullptr, {});
      setTrace();
    });
  };
  Error error = source->read({}, onProgress, stop);

  Json pipelineError;
  std::vector<Diagnostic> problems =
      problemsOfInput(source->trace(), *snapshot, workers.toolchain);
  std::unique_lock lock(mutex);
  bool showsText = !problems.empty() && !hasTraced() &&
                   !looksLikeBytecode(snapshot->text().str());
  lock.unlock();
  if (showsText) {
    source = makeTextSource(snapshot);
    llvm::cantFail(source->read({}, [] {}, stop));
  }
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
    if (!hasTraced() && source->trace().input().ir)
      setTrace();
  });
}

std::shared_ptr<Viewer> Viewers::show(const std::string &id,
                                      SnapshotPtr snapshot,
                                      std::shared_ptr<TraceSource> log) {
  std::scoped_lock lock(mutex);
  std::shared_ptr<Viewer> &viewer = byId[id];
  if (!viewer)
    viewer = std::make_shared<Viewer>(
        workers, reveal ? std::bind_front(reveal, id) : Viewer::Reveal());
  viewer->show(std::move(snapshot), std::move(log));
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
