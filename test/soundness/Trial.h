// Analyses one function, runs it, and compares the two.

#ifndef LENS_TEST_SOUNDNESS_TRIAL_H
#define LENS_TEST_SOUNDNESS_TRIAL_H

#include "test/soundness/Counts.h"
#include "test/soundness/Falsify.h"

namespace lens::soundness {

struct Failure {
  /// Stays the same while the function is reduced.
  std::string kind;
  std::string detail;
};

struct Outcome {
  std::optional<Failure> failure;
  Counts counts;
  /// A line for each subject and access: what was said, and what was seen.
  std::string listing;
};

/// `seed` decides the inputs.
Outcome runTrial(const std::string &function, uint64_t seed,
                 Falsification falsification);

} // namespace lens::soundness

#endif
