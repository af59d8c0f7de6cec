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

struct LoggedStep {
  StepName name;
  StepOutcome outcome;
  ModuleParts result;
  /// All or a part of its input was not dumped, so its result is shown there.
  bool lacksInput = false;
};

struct LogSteps {
  ModuleParts input;
  std::vector<LoggedStep> steps;
  std::vector<Replacement> replacements;
};

/// `order` lists dumps of the store. For a log that has only the IR before each
/// pass, it runs backwards, and so do the steps that are found.
LogSteps findSteps(const DumpStore &store, ArrayRef<Id> order,
                   bool isBackwards);

} // namespace lens

#endif
