#include "server/trace/StepRunner.h"
#include "lib/Support/Strings.h"
#include "server/pool/CrashDump.h"
#include "server/workspace/Checker.h"
#include "llvm/Support/xxhash.h"

namespace lens {

RunStart startAt(size_t step, const Checkpoints &checkpoints) {
  RunStart start{.step = step, .dialects = checkpoints.inputDialects};
  const Checkpoint &checkpoint = *checkpoints.find(step);
  ArrayRef<Move> moves = checkpoints.moves;
  if (checkpoint.whole) {
    for (const std::string &chunk : checkpoint.whole->chunks)
      start.checkpoint.push_back(
          {{{chunk, moves.drop_front(checkpoint.whole->moves)}}});
    return start;
  }
  Assembly &assembly = start.checkpoint.emplace_back();
  DenseMap<const Checkpoint::Bytecode *, Id> indices;
  for (const auto &[bytecode, position] : checkpoint.members) {
    auto [module, isNew] = indices.try_emplace(bytecode.get(), indices.size());
    if (isNew)
      assembly.modules.push_back(
          {bytecode->chunks.front(), moves.drop_front(bytecode->moves)});
    assembly.members.push_back({module->second, position});
  }
  return start;
}

Error StepRunner::tryStarts(
    size_t step, const Trace &trace, const Checkpoints &checkpoints,
    OnEvent onEvent, function_ref<Error(RunStart, OnEvent)> runFrom) const {
  while (step > 0 && !checkpoints.find(step))
    --step;
  if (checkpoints.find(step)) {
    RunStart start = startAt(step, checkpoints);
    // Not all IR comes back from bytecode as it was.
    start.expectedHash = llvm::xxh3_64bits(trace.steps[step].ir->text().str());
    bool hasStarted = false;
    Error error =
        runFrom(std::move(start), [&](RunEvent &event, std::string &payload) {
          hasStarted = true;
          onEvent(event, payload);
        });
    if (hasStarted || error.isA<Cancelled>())
      return error;
    llvm::consumeError(std::move(error));
  }
  return runFrom({}, onEvent);
}

/// After so many chunks that ran out of time or memory, the others are given up
/// too.
constexpr unsigned maxTimeouts = 2;

namespace {

/// Adds the events of one job to a run.
struct EventHandler {
  void operator()(RunEvent &event, std::string &payload) {
    if (auto *scheduled = std::get_if<ScheduledSteps>(&event)) {
      if (std::exchange(knowsSteps, true))
        return;
      run.dialects = std::move(scheduled->dialects);
      run.trace.announce(scheduled->steps);
      onProgress();
    } else if (auto *started = std::get_if<ChunkStarted>(&event)) {
      chunk = started->chunk;
    } else if (auto *ended = std::get_if<StepEnded>(&event)) {
      endStep(std::move(*ended), payload);
    } else if (std::holds_alternative<TextPrinted>(event)) {
      failedText = std::move(payload);
    }
  }

  void endStep(StepEnded ended, std::string &text) {
    bool isInput = run.trace.next() == 0;
    chunk = 0;
    addCrashes(ended.outcome);
    if (!isInput && !ended.outcome.succeeded()) {
      failed = std::move(ended);
      return;
    }
    run.append(std::move(ended), std::move(text));
    if (!isInput)
      onProgress();
  }

  void addCrashes(StepOutcome &outcome) {
    for (const StepOutcome &crash : std::exchange(crashesOfStep, {})) {
      llvm::append_range(outcome.diagnostics, crash.diagnostics);
      outcome.output += crash.output;
      llvm::append_range(outcome.crashes, crash.crashes);
      outcome.isAnnounced = false;
      for (unsigned crashed : crash.failedChunks)
        if (!llvm::is_contained(outcome.failedChunks, crashed))
          outcome.failedChunks.push_back(crashed);
    }
    std::ranges::stable_sort(outcome.crashes, {}, &Crash::chunk);
  }

  size_t countChunks() const {
    std::optional<Pipeline> pipeline =
        llvm::expectedToOptional(runner.pipeline.parse());
    return pipeline ? pipeline->chunksOf(runner.file.text()).size() : 1;
  }

  Crash locate(const WorkerDeath &death) const {
    Crash crash = readCrashDump(death.dump, runner.file.name);
    crash.wasStopped = death.termination.limit != ExceededLimit::None;
    if (countChunks() > 1)
      crash.chunk = chunk;
    return crash;
  }

  /// Whether a new worker should go on without the chunk of `crash`.
  bool goesOnAfter(const WorkerDeath &death, const StepOutcome &crash) {
    ChunkCrash place(run.trace.next(), chunk);
    timeouts += death.termination.cause == Termination::Cause::Limit;
    if (timeouts > maxTimeouts ||
        llvm::is_contained(run.checkpoints.crashes, place) ||
        run.trace.failedChunks().size() + crashesOfStep.size() + 1 >=
            countChunks())
      return false;
    run.checkpoints.crashes.push_back(place);
    crashesOfStep.push_back(crash);
    return wantsRestart = true;
  }

  Error finish(Error error) {
    if (failed) {
      run.append(std::move(*failed), std::move(failedText));
      onProgress();
    }
    return llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
      return explainDeath(death);
    });
  }

  /// Checking unit by unit finds the function that the parser dies on.
  std::vector<Diagnostic> explainParserDeath(const WorkerDeath &death) const {
    if (death.termination.cause == Termination::Cause::Crash &&
        !looksLikeBytecode(runner.file.text().str()))
      if (auto found = llvm::expectedToOptional(
              Checker(runner.workers).check(runner.file, runner.stop));
          found && findError(*found))
        return *found;
    return {makeErrorDiagnostic("MLIR's parser or verifier " +
                                death.termination.text)};
  }

  Error explainDeath(const WorkerDeath &death) {
    Trace &trace = run.trace;
    if (trace.next() == 0 || trace.canGoOn()) {
      const StepName &name = trace.steps[trace.next()].name;
      StepOutcome outcome =
          trace.next() == 0
              ? StepOutcome{StepStatus::Crashed, 0, explainParserDeath(death),
                            death.output}
              : death.termination.outcomeFor("'" + name.pass + "'",
                                             death.output);
      outcome.failedChunks = {chunk};
      outcome.limit = death.termination.limit;
      if (outcome.status == StepStatus::Crashed)
        outcome.crashes = {locate(death)};
      if (goesOnAfter(death, outcome))
        return Error::success();
      addCrashes(outcome);
      trace.append({name, std::move(outcome)});
      if (trace.ended > 0)
        onProgress();
    } else if (!knowsSteps && trace.input().outcome.succeeded()) {
      return llvm::make_error<PipelineError>(
          "building the pipeline " + death.termination.text + ". " +
              StringRef(death.output).trim().take_front(500),
          Range{0, static_cast<Offset>(runner.pipeline.text.size())});
    }
    return Error::success();
  }

  const StepRunner &runner;
  LiveRun &run;
  function_ref<void()> onProgress;
  bool knowsSteps = run.trace.next() > 0;
  /// The one that the running step has come to.
  unsigned chunk = 0;
  /// A failed step is added when the job ends, since its IR comes after it.
  std::optional<StepEnded> failed;
  std::optional<std::string> failedText;
  /// Of earlier workers, in the step that is running.
  std::vector<StepOutcome> crashesOfStep;
  unsigned timeouts = 0;
  bool wantsRestart = false;
};

} // namespace

Error StepRunner::extend(LiveRun &run, StepsJob job,
                         function_ref<void()> onProgress) const {
  job.keepsCheckpoints = run.isReusable;
  EventHandler handler{*this, run, onProgress};
  do {
    job.first = run.trace.next();
    if (Error error = handler.finish(
            resume(job, run.trace.ended, run.trace, run.checkpoints, handler)))
      return error;
  } while (std::exchange(handler.wantsRestart, false));
  return Error::success();
}

} // namespace lens
