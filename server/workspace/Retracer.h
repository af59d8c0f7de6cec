#ifndef LENS_SERVER_WORKSPACE_RETRACER_H
#define LENS_SERVER_WORKSPACE_RETRACER_H

#include "server/workspace/TraceBuilder.h"
#include "server/workspace/TraceCache.h"

namespace lens {

/// Fills `trace` as a run from the start would. A step that `last` also had,
/// after the same steps, is taken from it if its input is the same. If it runs
/// on each function by itself, it runs only on those that are not the same.
Error retrace(const StepRunner &runner, const TraceCache::Entry &last,
              Trace &trace, function_ref<void()> onProgress);

} // namespace lens

#endif
