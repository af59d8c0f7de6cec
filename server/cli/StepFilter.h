// What `--changed` and `--function` leave of a step.

#ifndef LENS_SERVER_CLI_STEPFILTER_H
#define LENS_SERVER_CLI_STEPFILTER_H

#include "lib/Trace/Trace.h"

namespace lens {

struct FilteredStep {
  StepStatus status = StepStatus::Pending;
  /// Each is absent if it is not known.
  std::optional<size_t> ops;
  std::optional<OpCounts> changes;
  /// Of the step's diff, if they were asked for.
  std::vector<Row> rows;
};

struct StepFilter {
  bool onlyChanged = false;
  /// A name from `listFunctions`, or empty for all.
  std::string function;
  bool withRows = false;

  /// Whether steps must come with their IR.
  bool needsIR() const { return withRows || !function.empty(); }
  /// Nothing if the step is left out.
  std::optional<FilteredStep> apply(const TracedStep &step) const;
};

} // namespace lens

#endif
