#ifndef LENS_SERVER_TRACE_STEPRUNNER_H
#define LENS_SERVER_TRACE_STEPRUNNER_H

#include "server/pool/WorkerPool.h"
#include "server/trace/LiveRun.h"

namespace lens {

/// Has a worker run some steps of one pipeline on one version of a file.
struct StepRunner {
  using OnEvent = function_ref<void(RunEvent &, std::string &payload)>;

  /// Runs the job from its own `start`, and ignores events once it is stopped.
  template <typename Job>
  Error run(Job job, StringRef text, OnEvent onEvent) const {
    job.start.fileName = file.name;
    job.start.pipeline = pipeline;
    Error error = workers.run(std::move(job), text, stop,
                              [&](RunEvent event, std::string payload) {
                                if (!stop.stop_requested())
                                  onEvent(event, payload);
                              });
    if (!stop.stop_requested())
      return error;
    llvm::consumeError(std::move(error));
    return llvm::make_error<Cancelled>();
  }

  /// Starts the job from the last checkpoint up to `step`, or else the file.
  template <typename Job>
  Error resume(Job job, size_t step, const Trace &trace,
               const Checkpoints &checkpoints, OnEvent onEvent) const {
    return tryStarts(step, trace, checkpoints, onEvent,
                     [&](RunStart start, OnEvent onEventOfTry) {
                       Job attempt = job;
                       attempt.start = std::move(start);
                       attempt.start.crashes = checkpoints.crashes;
                       return run(std::move(attempt), file.text().str(),
                                  onEventOfTry);
                     });
  }

  /// Runs the job from where `run` has come to, and adds the steps to it. Bad
  /// input and failed passes go into the trace, and are no errors. `onProgress`
  /// is called when the steps are known, and after each one.
  Error extend(LiveRun &run, StepsJob job,
               function_ref<void()> onProgress) const;

  Error tryStarts(size_t step, const Trace &trace,
                  const Checkpoints &checkpoints, OnEvent onEvent,
                  function_ref<Error(RunStart, OnEvent)> runFrom) const;

  WorkerPool &workers;
  const Snapshot &file;
  const PipelineChoice &pipeline;
  std::stop_token stop;
};

/// `step` must have a checkpoint.
RunStart startAt(size_t step, const Checkpoints &checkpoints);

/// The error of a job that has not reached its step.
inline Error failedOnSecondRun() {
  return createStringError("an earlier step has failed on its second run");
}

} // namespace lens

#endif
