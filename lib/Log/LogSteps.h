// Groups the dumps of a log into steps, and notes which dumps make up the IR of
// each.

#ifndef LENS_LOG_LOGSTEPS_H
#define LENS_LOG_LOGSTEPS_H

#include "lib/Log/DumpStore.h"
#include "lib/Trace/Step.h"

namespace lens {

/// A module dump, plus the later dumps that replace parts of it. Those are a
/// range of `LogSteps::replacements`.
struct ModuleParts {
  Id base = noId;
  size_t firstReplacement = 0;
  size_t endReplacement = 0;
  /// A rough count of its bytes.
  uint64_t size = 0;
};

/// Why a log does not show all that a step did, or shows more.
enum class LogGap : uint8_t {
  None,
  /// All or a part of its input was not dumped; or for a log that is read
  /// backwards, of its result.
  MissingDump,
  /// Some dumps could be of any of several ops.
  Namesakes,
  /// The dumps of its inner passes cannot be told from those of other passes.
  HiddenInnerPasses,
};

struct LoggedStep {
  StepName name;
  StepOutcome outcome;
  ModuleParts result;
  LogGap gap = LogGap::None;
  /// Its dumps that have inner dumps.
  std::vector<Id> parents;
};

/// For a change that shows only in what a later pass was given.
constexpr StringLiteral unloggedPass = "(passes not in the log)";

struct LogSteps {
  ModuleParts input;
  std::vector<LoggedStep> steps;
  std::vector<Replacement> replacements;
  /// Whether the log has a result that is the same as the input.
  bool hasUnchangedRuns = false;
  /// Whether the ops that were dumped before the first module are in it, beside
  /// others that may have been there too.
  bool hasUndumpedMembers = false;
};

/// `order` lists dumps of the store. For a log that has only the IR before each
/// pass, it runs backwards, and so do the steps that are found.
LogSteps findSteps(const DumpStore &store, ArrayRef<Id> order,
                   bool isBackwards);

} // namespace lens

#endif
