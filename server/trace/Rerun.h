// Traces a new version of a file or a pipeline, and runs only what has changed.

#ifndef LENS_SERVER_TRACE_RERUN_H
#define LENS_SERVER_TRACE_RERUN_H

#include "server/trace/StepRunner.h"

namespace lens {

/// Whether `run`, which has not started, may take anything from `last`.
bool canRerun(const LiveRun &last, const LiveRun &run);

/// Fills `run` as a run from the start would. A step that `last` also had,
/// after the same steps, is taken from it if its input is the same. If it runs
/// on each function by itself, it runs only on those that are not the same.
Error rerun(const StepRunner &runner, const LiveRun &last, LiveRun &run,
            function_ref<void()> onProgress);

} // namespace lens

#endif
