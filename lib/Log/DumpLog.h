// The output of `--mlir-print-ir-after-all` and its relatives, as steps.

#ifndef LENS_LOG_DUMPLOG_H
#define LENS_LOG_DUMPLOG_H

#include "lib/Log/LogSteps.h"

namespace lens {

/// Holds no IR, but reads it from the log when asked. Safe on any thread.
class DumpLog {
public:
  /// Fails if the log has no dump of MLIR, or passes a limit.
  static Expected<std::shared_ptr<const DumpLog>> read(const ReadBytes &log);

  /// The input is step 0. At most one has failed, and those after it are
  /// pending.
  ArrayRef<LoggedStep> steps() const { return found.steps; }
  /// The last step that is not pending.
  size_t ended() const;
  /// The IR after a step.
  std::string textAt(size_t number) const;
  uint64_t sizeAt(size_t number) const { return steps()[number].result.size; }

  DumpLog(const ReadBytes &log, std::vector<Dump> dumps)
      : store(log, std::move(dumps)) {}

private:
  void readForwards();
  void readBackwards();
  void addUnfinishedStep(bool hasCrashed);
  void settleFailures();

  DumpStore store;
  LogSteps found;
};

} // namespace lens

#endif
