// Traces a pipeline through the user's own tool, by reading its dumps.

#ifndef LENS_SERVER_TRACE_TOOLTRACER_H
#define LENS_SERVER_TRACE_TOOLTRACER_H

#include "server/trace/StepRunner.h"

namespace lens {

/// Does what `runTrace` does. The pool must have a tool.
Error traceThroughTool(const StepRunner &runner, Trace &trace,
                       function_ref<void()> onProgress);

} // namespace lens

#endif
