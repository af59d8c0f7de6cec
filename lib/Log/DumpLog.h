// The output of `--mlir-print-ir-after-all` and its relatives, as steps.

#ifndef LENS_LOG_DUMPLOG_H
#define LENS_LOG_DUMPLOG_H

#include "lib/Log/LogSteps.h"
#include "lib/Trace/Trace.h"

namespace lens {

/// One compilation of a log. It holds no IR, but reads that from the log when
/// asked. Safe on any thread.
class DumpLog {
public:
  using Ptr = std::shared_ptr<const DumpLog>;

  /// Gives at least one. Fails if the log has no dump of MLIR, or passes a
  /// limit.
  static Expected<std::vector<Ptr>> readAll(const ReadBytes &log);
  /// The same for a log that is known to have only one.
  static Expected<Ptr> read(const ReadBytes &log);

  /// The input is step 0. At most one has failed, and those after it are
  /// pending.
  ArrayRef<LoggedStep> steps() const { return found.steps; }
  /// The last step that is not pending.
  size_t ended() const;
  /// The IR after a step.
  std::string textAt(size_t number) const;
  uint64_t sizeAt(size_t number) const { return steps()[number].result.size; }
  /// As for `StepRecord::inner`.
  std::vector<StepRecord> innerStepsOf(size_t number, bool withIR) const;

  DumpLog(const ReadBytes &log, std::vector<Dump> dumps, bool hasOnlyInputs);

private:
  /// For the dumps of one process.
  static std::vector<Ptr> readRun(const ReadBytes &log, ScannedLog run,
                                  bool splits);
  void markGaps();
  void addUnfinishedStep(bool hasCrashed);
  void settleFailures();

  DumpStore store;
  const bool hasOnlyInputs;
  LogSteps found;
};

/// A pass, and the dumps of the passes that it has run.
struct OuterPass {
  std::string name;
  std::string input;
  std::string result;
  ReadBytes log;
  std::vector<Dump> dumps;
};

/// As for `StepRecord::inner`. What the pass has done between its inner passes
/// is a step too, if the dumps show that.
std::vector<StepRecord> readInnerSteps(OuterPass outer, bool withIR);

} // namespace lens

#endif
