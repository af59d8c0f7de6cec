#ifndef LENS_SERVER_TRACE_RETRACER_H
#define LENS_SERVER_TRACE_RETRACER_H

#include "server/trace/TraceBuilder.h"
#include "server/trace/TraceCache.h"

namespace lens {

/// Fills `trace` as a run from the start would. A step that `last` also had,
/// after the same steps, is taken from it if its input is the same. If it runs
/// on each function by itself, it runs only on those that are not the same.
Error retrace(const StepRunner &runner, const TraceCache::Entry &last,
              Trace &trace, function_ref<void()> onProgress);

} // namespace lens

#endif
