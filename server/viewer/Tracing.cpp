// A viewer's background task, which reads a trace from its source.

#include "lib/Support/Strings.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/TraceInput.h"
#include "server/viewer/ShownTrace.h"
#include "server/viewer/Viewer.h"

namespace lens {

/// Gives `shown` the steps that its source has so far, and returns a copy.
static std::shared_ptr<const ShownTrace> updateSteps(ShownTrace &shown,
                                                     TraceIds &ids) {
  shown.trace = shown.source->trace();
  shown.addInnerTraces(ids);
  return std::make_shared<ShownTrace>(shown);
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

EditablePipeline Viewer::pipelineFor(const Snapshot &file,
                                     PipelineRequest wanted, RunStatus &status,
                                     const std::stop_token &stop) {
  ArrayRef<RunLine> runLines = status.runLines;
  bool hasRunLine = wanted.runLine && wanted.runLine->follow(runLines);
  PipelineChoice choice;
  if (wanted.edited) {
    choice = wanted.edited->choice;
    choice.notes.clear();
  } else if (hasRunLine && wanted.text.empty()) {
    choice = runLines[wanted.runLine->index].pipeline;
    status.runLine = wanted.runLine->index;
  } else {
    choice = choosePipeline(workers, file, wanted.text, stop, runLines);
    if (choice.source == PipelineSource::RunLine)
      status.runLine = llvm::find_if(runLines,
                                     [&](const RunLine &line) {
                                       return line.pipeline.text == choice.text;
                                     }) -
                       runLines.begin();
    if (wanted.runLine && wanted.text.empty())
      choice.notes.emplace_back(
          "the RUN line that you chose is no longer in the file");
  }
  status.pipeline = withNotes(std::move(choice), file, workers.toolchain);
  status.isPipelineEdited = wanted.edited && wanted.edited->isEdited();

  EditablePipeline pipeline =
      wanted.edited ? *wanted.edited : EditablePipeline(status.pipeline);
  if (!wanted.edited)
    pipeline.keepIds(wanted.ids);
  std::scoped_lock lock(mutex);
  if (!stop.stop_requested()) {
    request.runLine = std::move(wanted.runLine);
    // A pipeline that is half typed has no entries.
    if (!pipeline.entries.empty())
      request.ids = pipeline.ids();
    state.choices = choices();
  }
  return pipeline;
}

std::optional<unsigned> Viewer::chunkFor(PartRequest wanted,
                                         ArrayRef<ChunkSummary> chunks,
                                         const std::stop_token &stop) {
  if (wanted.line) {
    wanted.chunk =
        chunkOfLine(chunks, *std::exchange(wanted.line, std::nullopt));
    std::scoped_lock lock(mutex);
    if (!stop.stop_requested()) {
      part = wanted;
      state.choices = choices();
    }
  }
  if (!wanted.chunk || chunks.empty())
    return std::nullopt;
  return std::min<unsigned>(*wanted.chunk, chunks.size() - 1);
}

void Viewer::runPipeline(const SnapshotPtr &file, const PipelineRequest &wanted,
                         const PartRequest &wantedPart,
                         const std::stop_token &stop) {
  RunStatus status{file->shareText(), findRunLines(file->text(), file->name)};
  EditablePipeline pipeline = pipelineFor(*file, wanted, status, stop);
  status.chunks = listChunks(*file, status.pipeline);
  status.pipeline.chunk = chunkFor(wantedPart, status.chunks, stop);
  if (status.pipeline.source == PipelineSource::None)
    if (std::vector<Compilation> stored = findStoredTraces(*file);
        !stored.empty())
      return readStored(file, stored, wantedPart.compilation, stop);

  // Freeing the old trace waits for its background work, so that comes last.
  std::shared_ptr<const ShownTrace> old = shownTrace();
  bool showsParsedFile = old && old->trace.capabilities.isParsed &&
                         old->pipeline.choice.chunk == status.pipeline.chunk;
  std::shared_ptr<TraceSource> source =
      makePipelineSource(workers, file, status.pipeline, &cache);
  ShownTrace run{++lastTraceId, file, source, std::move(pipeline)};
  run.pipeline.choice.chunk = status.pipeline.chunk;
  auto onProgress = [&] {
    std::shared_ptr<const ShownTrace> shown = updateSteps(run, lastTraceId);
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
  finishRun(std::move(status),
            showsInput ? updateSteps(run, lastTraceId) : nullptr, stop);
}

void Viewer::readStored(const SnapshotPtr &file,
                        const std::vector<Compilation> &stored, size_t number,
                        const std::stop_token &stop) {
  RunStatus status{.compilation = std::clamp<size_t>(number, 1, stored.size())};
  for (const Compilation &compilation : stored)
    status.compilations.push_back({compilation.name, compilation.steps});
  std::shared_ptr<TraceSource> source = stored[status.compilation - 1].source;
  if (Error error = source->read({}, [] {}, stop)) {
    status.problems = {makeErrorDiagnostic(toString(std::move(error)))};
    return finishRun(std::move(status), nullptr, stop);
  }
  ShownTrace run{++lastTraceId, file, source};
  finishRun(std::move(status), updateSteps(run, lastTraceId), stop);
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
