// Judges a pass by what a program does before and after it.

#ifndef LENS_TEST_DIFFERENTIAL_TRIAL_H
#define LENS_TEST_DIFFERENTIAL_TRIAL_H

#include "test/differential/Family.h"

namespace lens::differential {

/// The pass under test.
struct PassUnderTest {
  mlir::MLIRContext &context;
  std::string pipeline;
  Family family;
  /// A program like `mlir-opt` that runs the pipeline. If empty, this one does.
  std::string tool;
};

/// Tries the pass on `count` programs, in a child process. Outcomes arrive
/// in order.
void runTrials(const PassUnderTest &subject, size_t count,
               function_ref<std::string(size_t)> programAt,
               function_ref<void(size_t, const Outcome &)> onOutcome);
Outcome runTrial(const PassUnderTest &subject, StringRef program);

} // namespace lens::differential

#endif
