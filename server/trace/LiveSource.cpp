#include "server/support/LinkedStopSource.h"
#include "server/trace/Rerun.h"
#include "server/trace/Sources.h"

namespace lens {

/// Checkpoints get this part of the limit on a worker's memory.
constexpr size_t checkpointShare = 16;

namespace {

class LiveSource final : public TraceSource {
public:
  LiveSource(WorkerPool &workers, SnapshotPtr file, PipelineChoice pipeline,
             RerunCache *cache)
      : workers(workers), cache(cache),
        run{std::move(file), std::move(pipeline), cache != nullptr} {}

  Error read(ReadOptions options, function_ref<void()> onProgress,
             const std::stop_token &stop) override;
  const Trace &trace() const override { return run.trace; }
  Error replay(const Trace &trace, size_t first, size_t last,
               function_ref<void(size_t, Provenance)> onStep,
               const std::stop_token &stop) const override;
  Expected<Expansion> expand(const Trace &trace, size_t step,
                             ExpandOptions options, OnPrinted onPrinted,
                             const std::stop_token &stop) const override;
  Error printMoments(const Trace &trace, size_t step, ArrayRef<Moment> moments,
                     OnPrinted onPrinted,
                     const std::stop_token &stop) const override;
  Expected<std::string>
  makeReproducer(const Trace &trace, size_t step,
                 const std::stop_token &stop) const override;
  Expected<std::vector<BufferCause>>
  explainBuffers(const Trace &trace, size_t step,
                 const std::stop_token &stop) const override;
  void tryPasses(const Trace &trace, size_t step, ArrayRef<std::string> passes,
                 function_ref<void(Offer)> onOffer,
                 const std::stop_token &stop) const override;

private:
  StepRunner runner(const std::stop_token &stop) const {
    return {workers, *run.file, run.pipeline, stop};
  }
  template <typename Job>
  Error runAfter(size_t step, Job job, const Trace &trace,
                 const std::stop_token &stop,
                 StepRunner::OnEvent onEvent) const {
    return runner(stop).resume(std::move(job), step, trace, *published.load(),
                               onEvent);
  }

  WorkerPool &workers;
  RerunCache *cache;
  LiveRun run;
  /// The run's checkpoints, for other threads.
  std::atomic<std::shared_ptr<const Checkpoints>> published{
      std::make_shared<Checkpoints>()};
};

} // namespace

Error LiveSource::read(ReadOptions options, function_ref<void()> onProgress,
                       const std::stop_token &stop) {
  auto afterStep = [&] {
    run.checkpoints.trim((size_t{workers.limits.megabytes} << 20) /
                         checkpointShare);
    published = std::make_shared<Checkpoints>(run.checkpoints);
    onProgress();
  };
  const LiveRun *last = cache ? cache->get() : nullptr;
  Error error =
      last && !options.wantsDeclined && canRerun(*last, run)
          ? rerun(runner(stop), *last, run, afterStep)
          : runner(stop).extend(run, {.recordsDeclined = options.wantsDeclined},
                                afterStep);

  // While the file or the pipeline is half typed, the last good run stays.
  size_t ended = run.trace.ended;
  bool isWorthKeeping = !error || (error.isA<Cancelled>() && ended > 0 &&
                                   (!last || ended >= last->trace.ended));
  if (cache && isWorthKeeping && run.trace.input().outcome.succeeded())
    *cache = std::make_shared<LiveRun>(run);
  return error;
}

/// What comes after the answer does not matter. Printing what a failed pass has
/// left may crash, for one.
static Error checkAnswered(bool isAnswered, Error error) {
  if (!isAnswered)
    return error ? std::move(error) : failedOnSecondRun();
  llvm::consumeError(std::move(error));
  return Error::success();
}

Error LiveSource::replay(const Trace &trace, size_t first, size_t last,
                         function_ref<void(size_t, Provenance)> onStep,
                         const std::stop_token &stop) const {
  size_t next = first;
  Error error =
      runAfter(first - 1,
               StepsJob{.first = first, .last = last, .recordsDeclined = true},
               trace, stop, [&](RunEvent &event, std::string &) {
                 if (auto *ended = std::get_if<StepEnded>(&event))
                   onStep(next++, std::move(ended->provenance));
               });
  return checkAnswered(next > last, std::move(error));
}

Expected<Expansion> LiveSource::expand(const Trace &trace, size_t step,
                                       ExpandOptions options,
                                       OnPrinted onPrinted,
                                       const std::stop_token &stop) const {
  options.reportsProgress = trace.steps[step].hasLeftNoIR();
  options.isImpatient = trace.steps[step].outcome.limit != ExceededLimit::None;
  std::optional<Expansion> expansion;
  size_t progress = 0;
  auto list = [&] {
    // The pass may never end, so the job is stopped once it has answered.
    LinkedStopSource early(stop);
    return runAfter(step - 1, ExpandJob{.step = step, .options = options},
                    trace, early.get_token(),
                    [&](RunEvent &event, std::string &) {
                      progress += std::holds_alternative<InnerProgress>(event);
                      if (auto *moment = std::get_if<PrintedMoment>(&event))
                        onPrinted(std::move(*moment));
                      if (auto *listed = std::get_if<Expansion>(&event)) {
                        expansion = std::move(*listed);
                        early.request_stop();
                      }
                    });
  };
  Error error = list();
  // The list has died with the worker, so another stops just before that.
  if (!expansion && options.reportsProgress && error.isA<WorkerDeath>()) {
    llvm::consumeError(std::move(error));
    if (progress == 0)
      return Expansion();
    options.isImpatient = false;
    options.lastProgress = progress;
    error = list();
  }
  if (Error failure = checkAnswered(expansion.has_value(), std::move(error)))
    return failure;
  return std::move(*expansion);
}

Error LiveSource::printMoments(const Trace &trace, size_t step,
                               ArrayRef<Moment> moments, OnPrinted onPrinted,
                               const std::stop_token &stop) const {
  LinkedStopSource early(stop);
  size_t printed = 0;
  Error error = runAfter(
      step - 1, MomentsJob{.step = step, .moments = moments}, trace,
      early.get_token(), [&](RunEvent &event, std::string &) {
        auto *moment = std::get_if<PrintedMoment>(&event);
        if (!moment)
          return;
        onPrinted(std::move(*moment));
        ++printed;
        if (moments[printed - 1].isInConversion || printed == moments.size())
          early.request_stop();
      });
  if (printed == 0 && !error)
    return createStringError(
        "the pass makes its rewrites in another order on each run");
  return checkAnswered(printed > 0, std::move(error));
}

Expected<std::string>
LiveSource::makeReproducer(const Trace &trace, size_t step,
                           const std::stop_token &stop) const {
  const StepOutcome &outcome = trace.steps[step].outcome;
  std::optional<std::string> text;
  Error error =
      runAfter(step - 1,
               ReproducerJob{.step = step,
                             .chunk = outcome.failedChunks.empty()
                                          ? 0
                                          : outcome.failedChunks.front()},
               trace, stop, [&](RunEvent &event, std::string &payload) {
                 if (std::holds_alternative<TextPrinted>(event))
                   text = std::move(payload);
               });
  if (Error failure = checkAnswered(text.has_value(), std::move(error)))
    return failure;
  return std::move(*text);
}

Expected<std::vector<BufferCause>>
LiveSource::explainBuffers(const Trace &trace, size_t step,
                           const std::stop_token &stop) const {
  std::optional<std::vector<BufferCause>> causes;
  Error error =
      runAfter(step - 1, BuffersJob{.step = step}, trace, stop,
               [&](RunEvent &event, std::string &) {
                 if (auto *all = std::get_if<BuffersExplained>(&event))
                   causes = std::move(all->causes);
               });
  if (Error failure = checkAnswered(causes.has_value(), std::move(error)))
    return failure;
  return std::move(*causes);
}

void LiveSource::tryPasses(const Trace &trace, size_t step,
                           ArrayRef<std::string> passes,
                           function_ref<void(Offer)> onOffer,
                           const std::stop_token &stop) const {
  skipCrashingPasses(passes, stop, [&](ArrayRef<std::string> &untried) {
    bool hasStarted = false;
    Error error = runAfter(step, TrialsJob{.step = step, .passes = untried},
                           trace, stop, [&](RunEvent &event, std::string &) {
                             hasStarted = true;
                             auto *trial = std::get_if<TrialEnded>(&event);
                             if (!trial)
                               return;
                             const std::string &pass = untried.consume_front();
                             if (trial->effect)
                               onOffer({pass, std::move(*trial->effect)});
                           });
    return llvm::errorToBool(std::move(error)) && hasStarted;
  });
}

std::shared_ptr<TraceSource> makeLiveSource(WorkerPool &workers,
                                            SnapshotPtr file,
                                            PipelineChoice pipeline,
                                            RerunCache *cache) {
  return std::make_shared<LiveSource>(workers, std::move(file),
                                      std::move(pipeline), cache);
}

} // namespace lens
