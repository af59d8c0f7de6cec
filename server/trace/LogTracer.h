// Makes traces of a dump log.

#ifndef LENS_SERVER_TRACE_LOGTRACER_H
#define LENS_SERVER_TRACE_LOGTRACER_H

#include "lib/Log/DumpLog.h"
#include "lib/Trace/Trace.h"
#include "server/support/RecentCache.h"
#include <stop_token>

namespace lens {

/// Steps count from 1, with the input as 0. Safe on any thread.
class LogTracer {
public:
  explicit LogTracer(std::shared_ptr<const DumpLog> log)
      : log(std::move(log)) {}

  /// Whether all of its stages would take too long to compare, and too much
  /// memory to keep.
  bool isLarge() const;

  /// Fills `trace` as `runTrace` does.
  void traceAll(Trace &trace, function_ref<void()> onProgress,
                const std::stop_token &stop) const;

  std::string textAt(size_t number) const { return log->textAt(number); }

  /// Has the names and outcomes of the steps, and no IR.
  Trace outline() const;
  /// Has the IR of these steps. Each of the others stands as if it had changed
  /// nothing, and has no messages.
  Trace window(std::vector<size_t> steps) const;
  /// As many steps round `step` as a window can hold.
  std::vector<size_t> stepsAround(size_t step) const;
  /// One that has succeeded, compared with the step before.
  TracedStep stepAt(size_t number) const;

private:
  std::shared_ptr<const StepIR> stageAt(size_t number) const;
  std::shared_ptr<const TracedStep> compare(size_t base, size_t number) const;

  std::shared_ptr<const DumpLog> log;
  mutable RecentCache<size_t, const StepIR> stages{4};
  mutable RecentCache<std::pair<size_t, size_t>, const TracedStep> compared{3};
};

} // namespace lens

#endif
