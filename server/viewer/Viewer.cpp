// What the user and the editor do to a viewer, and who is told of it.

#include "server/viewer/Viewer.h"
#include "server/viewer/ShownTrace.h"
#include "llvm/Support/Path.h"

namespace lens {

void Viewer::show(SnapshotPtr snapshot, std::vector<Compilation> stored) {
  std::scoped_lock lock(mutex);
  setInput(std::move(snapshot), std::move(stored));
}

void Viewer::follow(InputFollower follower) {
  following.run([this, follower = std::move(follower)](
                    const std::stop_token &stop) mutable {
    follower.follow(
        [&](Expected<TraceInput> changed) {
          bool isLog = changed && !changed->stored.empty();
          showChange(std::move(changed), stop);
          // Or else a log that keeps growing would cancel each of its traces.
          if (isLog)
            tracing.waitUntilIdle();
        },
        stop);
  });
}

void Viewer::showChange(Expected<TraceInput> changed,
                        const std::stop_token &stop) {
  std::scoped_lock lock(mutex);
  if (stop.stop_requested())
    llvm::consumeError(changed.takeError());
  else if (changed)
    setInput(std::move(changed->file), std::move(changed->stored));
  else
    reportUnreadable(toString(changed.takeError()));
}

void Viewer::setInput(SnapshotPtr snapshot, std::vector<Compilation> stored) {
  storedInput = std::move(stored);
  input = std::move(snapshot);
  state.name = llvm::sys::path::filename(input->name);
  restart();
}

void Viewer::close(const std::string &reason) {
  std::scoped_lock lock(mutex);
  following.cancel();
  reportUnreadable(reason);
  tracing.run([this](const std::stop_token &) { cache.reset(); });
  state.shown = nullptr;
  publish();
}

void Viewer::reportUnreadable(const std::string &reason) {
  tracing.cancel();
  input = nullptr;
  storedInput.clear();
  state.isBusy = false;
  state.status.problems = {makeErrorDiagnostic(reason)};
  publishNewVersion();
}

void Viewer::setPipeline(std::string text, std::optional<size_t> runLine) {
  std::scoped_lock lock(mutex);
  PipelineRequest earlier = request;
  request = {.ids = earlier.ids};
  if (!StringRef(text).trim().empty()) {
    request.runLine = earlier.runLine;
    request.text = std::move(text);
    state.status.pipeline = {request.text, PipelineSource::User};
    state.status.pipelineError.reset();
    if (earlier.edited && earlier.edited->hasSwitchedOff()) {
      request.edited.emplace(state.status.pipeline)
          .keepSwitchedOff(*earlier.edited);
      request.edited->keepIds(request.ids);
    }
  } else if (runLine) {
    request.runLine = {*runLine};
    if (input)
      request.runLine->follow(findRunLines(input->text(), input->name));
  }
  // Nobody has seen the pipeline from before the first trace.
  if (state.shown && choices() != state.choices)
    undoStack.push_back(std::move(earlier));
  restart();
}

void Viewer::setCompilation(size_t number) {
  std::scoped_lock lock(mutex);
  part.compilation = number;
  restart();
}

void Viewer::setChunk(std::optional<unsigned> chunk) {
  std::scoped_lock lock(mutex);
  part = {part.compilation, chunk};
  restart();
}

Expected<Json> Viewer::editPipeline(const ShownTrace &shown, const Json &edit) {
  std::scoped_lock lock(mutex);
  if (edit.at("action") == "undo") {
    if (undoStack.empty())
      return createStringError("there is nothing to undo");
    request = std::move(undoStack.back());
    undoStack.pop_back();
    restart();
    return nullptr;
  }
  if (!state.status.problems.empty())
    return createStringError(
        "the steps cannot be changed until the file is fixed");
  Expected<EditablePipeline> edited = shown.pipeline.withEdit(edit);
  if (!edited)
    return edited.takeError();
  undoStack.push_back(request);
  request.ids = edited->ids();
  request.text = edited->choice.isFromFile() ? "" : edited->original;
  // Edits that cancel out leave a pipeline that follows the file again.
  if (edited->isEdited() || edited->hasSwitchedOff())
    request.edited = std::move(*edited);
  else
    request.edited.reset();
  restart();
  return nullptr;
}

void Viewer::moveCursor(unsigned line, const std::optional<std::string> &view) {
  std::scoped_lock lock(mutex);
  state.cursor = {line, state.cursor.move + 1, view};
  // While the user types, the last run's chunks are near enough.
  ArrayRef<ChunkSummary> chunks = state.status.chunks;
  bool areCurrent = input && state.status.file.get() == &input->text();
  bool staysInChunk = part.chunk == chunkOfLine(chunks, line);
  if (!part.line &&
      (view ? staysInChunk && areCurrent : staysInChunk || !part.chunk))
    return publish();
  if (!part.line && areCurrent && chunks.empty()) {
    // The trace is the same, until the file gets a second chunk.
    part.chunk = 0;
    state.choices = choices();
    return publishNewVersion();
  }
  part.line = line;
  restart();
}

void Viewer::openAtCursor() {
  std::unique_lock lock(mutex);
  EditorCursor cursor = state.cursor;
  lock.unlock();
  if (cursor.move != 0)
    moveCursor(cursor.line, "diff");
}

void Viewer::subscribe(const void *owner, Listener listener) {
  std::scoped_lock lock(mutex);
  bool isFirst = listeners.empty();
  listeners[owner] = std::move(listener);
  if (isFirst && state.isBusy)
    restart();
  else
    publish();
}

void Viewer::unsubscribe(const void *owner) {
  std::scoped_lock lock(mutex);
  listeners.erase(owner);
  if (listeners.empty())
    tracing.cancel();
}

bool Viewer::hasListener(const void *owner) {
  std::scoped_lock lock(mutex);
  return listeners.contains(owner);
}

bool Viewer::hasListeners() {
  std::scoped_lock lock(mutex);
  return !listeners.empty();
}

std::shared_ptr<const ShownTrace> Viewer::shownTrace() {
  std::scoped_lock lock(mutex);
  return state.shown;
}

void Viewer::restart() {
  state.isBusy = input != nullptr;
  state.canUndo = !undoStack.empty();
  state.choices = choices();
  if (input && !listeners.empty() && !storedInput.empty())
    tracing.run(std::bind_front(&Viewer::readStored, this, input, storedInput,
                                part.compilation));
  else if (input && !listeners.empty())
    tracing.run(
        std::bind_front(&Viewer::runPipeline, this, input, request, part));
  publishNewVersion();
}

void Viewer::publishNewVersion() {
  ++state.version;
  publish();
}

void Viewer::publish() {
  for (const Listener &listener : llvm::make_second_range(listeners))
    listener(state);
}

std::shared_ptr<Viewer> Viewers::show(const std::string &id,
                                      SnapshotPtr snapshot,
                                      std::vector<Compilation> stored) {
  std::scoped_lock lock(mutex);
  std::shared_ptr<Viewer> &viewer = byId[id];
  if (!viewer)
    viewer = std::make_shared<Viewer>(workers, editor, id);
  viewer->show(std::move(snapshot), std::move(stored));
  return viewer;
}

void Viewers::close(const std::string &id) {
  std::scoped_lock lock(mutex);
  auto found = byId.find(id);
  if (found == byId.end())
    return;
  found->second->close("The document is no longer open in the editor.");
  if (!found->second->hasListeners())
    byId.erase(found);
}

std::shared_ptr<Viewer> Viewers::find(const std::string &id) {
  std::scoped_lock lock(mutex);
  auto found = byId.find(id);
  return found == byId.end() ? nullptr : found->second;
}

} // namespace lens
