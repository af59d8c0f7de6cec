#ifndef LENS_SERVER_TRACE_TRACEBUILDER_H
#define LENS_SERVER_TRACE_TRACEBUILDER_H

#include "server/trace/StepRunner.h"

namespace lens {

/// Runs steps on the whole module, and adds them to a trace. Bad input and
/// failed passes go into the trace, and are no errors.
class TraceBuilder {
public:
  /// `onProgress` is called when the steps are known, and after each one.
  TraceBuilder(StepRunner runner, Trace &trace, function_ref<void()> onProgress)
      : runner(std::move(runner)), trace(trace), onProgress(onProgress) {}

  /// A wrong pipeline is a `PipelineError`, and leaves the input alone.
  Error runFromStart(const TraceJob &job);
  /// Goes on after the trace's latest step.
  Error runOn(TraceJob job);

private:
  void accept(TraceJob::Reply reply, StepProduct product);
  void record(size_t number, StepOutcome outcome, StepProduct &product);
  Error explainDeath(const WorkerDeath &death);

  StepRunner runner;
  Trace &trace;
  function_ref<void()> onProgress;
  bool keepsCheckpoints = false;
  bool knowsSteps = false;
  /// The one that the running step has come to.
  unsigned chunk = 0;
};

/// Fills in a step that has ended. `previous` is null for the input.
void recordStep(TracedStep &step, StepOutcome outcome, StepProduct &product,
                const TracedStep *previous);

} // namespace lens

#endif
