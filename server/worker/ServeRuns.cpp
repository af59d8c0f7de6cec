#include "server/worker/ServeRuns.h"
#include "lib/Run/Replay.h"
#include "server/worker/Confinement.h"
#include "server/worker/CrashHandler.h"
#include "server/worker/Replies.h"
#include "llvm/Support/xxhash.h"

namespace lens {

static void report(const RunEvent &event, StringRef text = "") {
  reply(event, text);
}

static void reportStep(const StepsJob &job, const Stepper &stepper,
                       StepEnded step) {
  // What prints the same may yet have new locations, or a new order of uses.
  if (job.keepsCheckpoints && step.outcome.succeeded() &&
      stepper.hasTouchedIR()) {
    step.bytecode = stepper.checkpoint();
    step.places = stepper.places();
  }
  bool hasChanged = step.outcome.status == StepStatus::Changed;
  report(std::move(step), hasChanged ? StringRef(stepper.text()) : "");
}

static void reportChunk(unsigned chunk) { report(ChunkStarted{chunk}); }

/// Returns whether there is IR to go on from.
static bool load(StepsJob &job, Stepper &stepper) {
  RunStart &start = job.start;
  StepEnded loaded{{StepStatus::Changed}};
  stepper.narrowTo(start.symbols);
  stepper.avoid(start.crashes);
  if (start.checkpoint.empty())
    loaded.outcome = stepper.parse(loaded.provenance, reportChunk);
  else if (!stepper.restore(std::exchange(start.checkpoint, {}),
                            loaded.provenance))
    loaded.outcome.status = StepStatus::Failed;

  bool succeeded = loaded.outcome.succeeded();
  if (job.first <= start.step) {
    loaded.dialects = stepper.loadedDialects();
    reportStep(job, stepper, std::move(loaded));
  }
  stepper.loadDialects(start.dialects);
  return succeeded && (!start.expectedHash ||
                       start.expectedHash == llvm::xxh3_64bits(stepper.text()));
}

/// Returns whether the job goes on.
static bool runStep(const StepsJob &job, size_t step, Stepper &stepper) {
  bool isWanted = step >= job.first;
  StepEnded ended;
  ended.outcome = stepper.run(step, isWanted && job.recordsDeclined,
                              ended.provenance, reportChunk);
  ended.outcome.output = takeOutput();
  bool succeeded = ended.outcome.succeeded();
  if (!isWanted) {
    report(ChunkStarted());
    return succeeded;
  }
  ended.innerDumps = stepper.takeInnerDumps();
  reportStep(job, stepper, std::move(ended));
  // This is a reply of its own, since printing invalid IR may crash.
  if (!succeeded)
    report(TextPrinted(), stepper.printBroken());
  return succeeded &&
         (step >= job.knownResults.size() || stepper.hasFailedChunks() ||
          job.knownResults[step] != llvm::xxh3_64bits(stepper.text()));
}

static Error confineIf(bool isConfined, function_ref<Error()> work) {
  return isConfined ? runConfined(work) : work();
}

/// Calls `atEnd` if the job's last step is reached, and succeeds.
static Error runSteps(StepsJob &job, std::string &file,
                      function_ref<Error(Stepper &)> atEnd) {
  return confineIf(job.start.pipeline.isFromFile(), [&]() -> Error {
    CrashScope crashScope;
    Expected<Pipeline> pipeline = job.start.pipeline.parse();
    // The input is worth showing even if the pipeline is wrong.
    Stepper stepper(std::move(file), job.start.fileName,
                    pipeline ? *pipeline : Pipeline());
    if (!load(job, stepper) || !pipeline)
      return pipeline.takeError();
    Expected<std::vector<StepName>> steps = stepper.schedule();
    if (!steps)
      return withPrintedCause(steps.takeError());
    report(ScheduledSteps{*steps, stepper.loadedDialects()});

    size_t last = std::min(job.last.value_or(steps->size()), steps->size());
    for (size_t step = job.start.step + 1; step <= last; ++step)
      if (!runStep(job, step, stepper))
        return Error::success();
    return atEnd(stepper);
  });
}

/// Runs up to `step` without reporting any.
static Error withResultOf(size_t step, RunStart &start, std::string &file,
                          function_ref<Error(Stepper &)> use) {
  StepsJob job{.start = std::move(start), .first = step + 1, .last = step};
  return runSteps(job, file, use);
}

Error serve(ScheduleJob &job, std::string &) {
  return confineIf(job.pipeline.isFromFile(), [&]() -> Error {
    Expected<Pipeline> pipeline = job.pipeline.parse();
    if (!pipeline)
      return pipeline.takeError();
    // Empty chunks with the file's dialects are enough to schedule passes.
    pipeline->settings.erase("split-input-file");
    pipeline->settings.erase("no-implicit-module");
    pipeline->splitsChunks = true;
    pipeline->chunk.reset();
    Stepper stepper(llvm::join(std::vector<std::string>(job.dialects.size()),
                               "\n" + chunkMarker.str() + "\n"),
                    "", *pipeline);
    Provenance unused;
    stepper.parse(unused);
    stepper.loadDialects(job.dialects);
    Expected<std::vector<StepName>> steps = stepper.schedule();
    if (!steps)
      return withPrintedCause(steps.takeError());
    reply(ScheduledSteps{*steps, stepper.loadedDialects()});
    return Error::success();
  });
}

Error serve(StepsJob &job, std::string &file) {
  return runSteps(job, file, [](Stepper &) { return Error::success(); });
}

static void reportMoment(PrintedMoment moment) { report(std::move(moment)); }

Error serve(ExpandJob &job, std::string &file) {
  return withResultOf(job.step - 1, job.start, file, [&](Stepper &stepper) {
    listInnerSteps(
        stepper, job.step, job.options, [] { report(InnerProgress()); },
        reportMoment,
        [](Expansion expansion) { report(std::move(expansion)); });
    return Error::success();
  });
}

Error serve(MomentsJob &job, std::string &file) {
  return withResultOf(job.step - 1, job.start, file, [&](Stepper &stepper) {
    printMoments(stepper, job.step, job.moments, reportMoment);
    return Error::success();
  });
}

Error serve(ReproducerJob &job, std::string &file) {
  return withResultOf(job.step - 1, job.start, file, [&](Stepper &stepper) {
    report(TextPrinted(), stepper.reproducer(job.step, job.chunk));
    return Error::success();
  });
}

Error serve(BuffersJob &job, std::string &file) {
  return withResultOf(job.step - 1, job.start, file, [&](Stepper &stepper) {
    Expected<std::vector<BufferCause>> causes =
        stepper.explainBuffers(job.step, reportChunk);
    if (causes)
      report(BuffersExplained{std::move(*causes)});
    return causes.takeError();
  });
}

Error serve(TrialsJob &job, std::string &file) {
  bool isConfined = job.start.pipeline.isFromFile();
  return withResultOf(job.step, job.start, file, [&](Stepper &stepper) {
    return confineIf(!isConfined, [&] {
      stepper.tryOut(job.passes, [](std::optional<PassEffect> effect) {
        report(TrialEnded{std::move(effect)});
      });
      return Error::success();
    });
  });
}

} // namespace lens
