// The output of `--mlir-print-ir-after-all` and its relatives, as steps.

#ifndef LENS_LOG_DUMPLOG_H
#define LENS_LOG_DUMPLOG_H

#include "lib/Log/Chronicle.h"

namespace lens {

/// Holds no IR, but reads it from the log when asked. Safe on any thread.
class DumpLog {
public:
  /// Fails if the log has no dump of MLIR, or passes a limit.
  static Expected<std::shared_ptr<const DumpLog>> read(const ReadBytes &log);

  /// At most one has failed, and those after it are pending.
  ArrayRef<LoggedStep> steps() const { return chronicle.steps; }
  /// How many are not pending.
  size_t ended() const;
  /// The IR after a step, counted from 1, with the input as 0.
  std::string textAt(size_t number) const;
  uint64_t sizeAt(size_t number) const { return planAt(number).size; }

  DumpLog(const ReadBytes &log, std::vector<Dump> dumps)
      : shelf(log, std::move(dumps)) {}

private:
  const CollagePlan &planAt(size_t number) const {
    return number == 0 ? chronicle.input : chronicle.steps[number - 1].result;
  }
  void readForwards();
  void readBackwards();
  void addUnfinishedStep(bool hasCrashed);
  void settleFailures();

  DumpShelf shelf;
  Chronicle chronicle;
};

} // namespace lens

#endif
