// Traces a pipeline in a worker, and compares each step with the one before.

#ifndef LENS_SERVER_WORKSPACE_TRACER_H
#define LENS_SERVER_WORKSPACE_TRACER_H

#include "lib/Diff/Diff.h"
#include "server/worker/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

struct TracedStep {
  StepName name;
  StepOutcome outcome;
  /// These are set once the step has succeeded. The diff refers to this step's
  /// listing and to the last one's.
  std::shared_ptr<const KeyedListing> listing;
  std::shared_ptr<const Diff> diff;
  size_t ops = 0;
};

/// Cheap to copy. Diagnostics have offsets into the traced snapshot.
struct Trace {
  /// The parser's work, told as a step that changes nothing.
  TracedStep input;
  std::vector<TracedStep> steps;
  /// How many steps have ended, well or not.
  size_t ended = 0;

  /// The last step that ran, or else the input.
  const TracedStep &latest() const {
    return ended == 0 ? input : steps[ended - 1];
  }
};

/// What the user gave, or else what the file names. For `runLine`, see
/// `findFilePipeline`.
PipelineChoice choosePipeline(WorkerPool &workers, const Snapshot &snapshot,
                              StringRef given, const std::stop_token &stop,
                              std::optional<size_t> runLine = {});

/// Fills `trace`, and calls `onProgress` when the steps are known and after
/// each one. Bad input and failed passes are in the trace. A wrong pipeline is
/// a `PipelineError`, and leaves the trace with the input alone.
Error runTrace(WorkerPool &workers, const Snapshot &snapshot,
               const PipelineChoice &pipeline, Trace &trace,
               function_ref<void()> onProgress, const std::stop_token &stop);

} // namespace lens

#endif
