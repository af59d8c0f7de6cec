// Names a step at any depth of a trace.

#ifndef LENS_TRACE_STEPNUMBER_H
#define LENS_TRACE_STEPNUMBER_H

#include "lib/Trace/Trace.h"

namespace lens {

/// A step as in `7`, or an inner one as in `7.3`.
struct StepNumber {
  static constexpr size_t last = ~size_t{0};

  /// Takes "last" too.
  static std::optional<StepNumber> parse(StringRef text);
  std::string str() const;
  StepNumber inner(size_t index) const;

  SmallVector<size_t> path;
};

/// Fails unless that step has ended. `number` is not `last`.
Expected<const TracedStep &> findStep(const Trace &trace,
                                      const StepNumber &number);

/// Whether the step has inner steps, and op indices mean the same in both.
bool hasLinkedInnerSteps(const TracedStep &step, const TracedStep &previous);

/// A trace in which an op of an inner step can be followed both ways.
struct UnfoldedTrace {
  /// The steps around the inner one are replaced by the steps inside them.
  Trace trace;
  /// Where the inner one is in that.
  size_t step = 0;
};

/// For a top-level step, this is the same trace.
Expected<UnfoldedTrace> unfoldTo(const Trace &trace, const StepNumber &number);

} // namespace lens

#endif
