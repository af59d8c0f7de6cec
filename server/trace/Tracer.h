// Traces a pipeline in a worker, and compares each step with the one before.

#ifndef LENS_SERVER_TRACE_TRACER_H
#define LENS_SERVER_TRACE_TRACER_H

#include "server/trace/StepRunner.h"

namespace lens {

/// What the user gave, or else what the file names. For `runLine`, see
/// `findFilePipeline`.
PipelineChoice choosePipeline(WorkerPool &workers, const Snapshot &snapshot,
                              StringRef given, const std::stop_token &stop,
                              std::optional<size_t> runLine = {});

/// Says how to have the tool that a RUN line names; or is empty.
std::string hintAbout(const PipelineChoice &pipeline,
                      const Toolchain &toolchain);

struct TraceOptions {
  bool recordsDeclined = false;
};

/// Fills `trace`, and calls `onProgress` when the steps are known and after
/// each one. Bad input and failed passes are in the trace. A wrong pipeline is
/// a `PipelineError`, and leaves the trace with the input alone.
Error runTrace(WorkerPool &workers, const Snapshot &snapshot,
               const PipelineChoice &pipeline, Trace &trace,
               function_ref<void()> onProgress, const std::stop_token &stop,
               TraceOptions options = {});

/// What to do about input that did not parse, if its dialects may be the cause.
/// Or else empty.
StringRef adviceOnInput(const Trace &trace, const Snapshot &snapshot);

// These take a trace of the same snapshot and pipeline, and a step of it
// that has ended, counted from 0.

/// Runs the step again, for the patterns that declined. Ops keep their indices.
Expected<Provenance> replayStep(WorkerPool &workers, const Snapshot &snapshot,
                                const PipelineChoice &pipeline,
                                const Trace &trace, size_t step,
                                const std::stop_token &stop);

/// The same for the steps in `[first, end)`, as far as they can be run again.
Error replaySteps(const StepRunner &runner, const Trace &trace, size_t first,
                  size_t end, function_ref<void(size_t, Provenance)> onStep);

/// A file with which `mlir-opt --run-reproducer` runs the step alone. Of
/// several chunks, it has the one on which the step failed.
Expected<std::string> makeReproducer(WorkerPool &workers,
                                     const Snapshot &snapshot,
                                     const PipelineChoice &pipeline,
                                     const Trace &trace, size_t step,
                                     const std::stop_token &stop);

} // namespace lens

#endif
