// A viewer's background task, which reads a trace from its source.

#include "lib/Support/Strings.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/TraceInput.h"
#include "server/viewer/ShownTrace.h"
#include "server/viewer/Viewer.h"

namespace lens {

/// A copy of `shown` with the steps that its source has so far.
static std::shared_ptr<const ShownTrace> withCurrentSteps(ShownTrace shown) {
  shown.trace = shown.source->trace();
  return std::make_shared<ShownTrace>(std::move(shown));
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

void Viewer::runPipeline(const SnapshotPtr &file, const PipelineRequest &wanted,
                         const std::stop_token &stop) {
  RunStatus status{file->shareText(), findRunLines(file->text())};
  if (wanted.edited)
    status.pipeline = wanted.edited->choice;
  else if (wanted.runLine && *wanted.runLine < status.runLines.size())
    status.pipeline = status.runLines[*wanted.runLine].pipeline;
  else
    status.pipeline =
        choosePipeline(workers, *file, wanted.text, stop, status.runLines);
  if (status.pipeline.source == PipelineSource::None)
    if (std::shared_ptr<TraceSource> stored = findStoredTrace(*file))
      return readStored(file, stored, stop);
  status.isPipelineEdited = wanted.edited && wanted.edited->isEdited;
  status.hint = hintAbout(status.pipeline, workers.toolchain);

  // Freeing the old trace waits for its background work, so that comes last.
  std::shared_ptr<const ShownTrace> old = shownTrace();
  bool showsParsedFile = old && old->trace.capabilities.isParsed;
  std::shared_ptr<TraceSource> source =
      makePipelineSource(workers, file, status.pipeline, &cache);
  ShownTrace run{++lastTraceId, file, source,
                 wanted.edited ? *wanted.edited
                               : EditablePipeline(status.pipeline)};
  auto onProgress = [&] {
    std::shared_ptr<const ShownTrace> shown = withCurrentSteps(run);
    std::scoped_lock lock(mutex);
    if (stop.stop_requested())
      return;
    showsParsedFile = true;
    state.status = status;
    state.shown = std::move(shown);
    publish();
  };
  Error error = source->read({}, onProgress, stop);

  status.problems = problemsOfInput(source->trace(), *file, workers.toolchain);
  if (!showsParsedFile && !status.problems.empty() &&
      !looksLikeBytecode(file->text().str())) {
    run.source = source = makeTextSource(file);
    llvm::cantFail(source->read({}, [] {}, stop));
  }
  llvm::handleAllErrors(
      std::move(error),
      [&](const PipelineError &mistake) { status.pipelineError = mistake; },
      [&](const llvm::ErrorInfoBase &other) {
        status.problems.push_back(makeErrorDiagnostic(other.message()));
      });
  // After an error, the input alone is better than an empty page.
  bool showsInput = !showsParsedFile && source->trace().input().ir;
  finishRun(std::move(status), showsInput ? withCurrentSteps(run) : nullptr,
            stop);
}

void Viewer::readStored(const SnapshotPtr &file,
                        const std::shared_ptr<TraceSource> &stored,
                        const std::stop_token &stop) {
  llvm::cantFail(stored->read({}, [] {}, stop));
  finishRun({}, withCurrentSteps({++lastTraceId, file, stored}), stop);
}

void Viewer::finishRun(RunStatus status,
                       std::shared_ptr<const ShownTrace> shown,
                       const std::stop_token &stop) {
  std::scoped_lock lock(mutex);
  if (stop.stop_requested())
    return;
  state.isBusy = false;
  state.status = std::move(status);
  // The old trace is then freed outside of the lock.
  if (shown)
    std::swap(state.shown, shown);
  publishNewVersion();
}

} // namespace lens
