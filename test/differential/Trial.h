// Judges a pass by what a program does before and after it.

#ifndef LENS_TEST_DIFFERENTIAL_TRIAL_H
#define LENS_TEST_DIFFERENTIAL_TRIAL_H

#include "test/differential/Census.h"
#include "llvm/ADT/STLForwardCompat.h"

namespace lens::differential {

enum class Verdict {
  Same,
  WrongValue,
  Undefined,
  InvalidIR,
  Crash,
  LostAttribute,
  /// The program was invalid or undefined before the pass ran.
  BadProgram,
};

/// In the order of `Verdict`.
constexpr StringLiteral verdictNames[] = {
    "same",  "wrong value",    "undefined behaviour", "invalid IR",
    "crash", "lost attribute", "bad program"};

inline StringRef nameOf(Verdict verdict) {
  return verdictNames[llvm::to_underlying(verdict)];
}

struct Outcome {
  Verdict verdict = Verdict::Same;
  std::string detail;
  /// Empty unless the pass gave valid IR.
  Shares shares;
};

/// The pass under test.
struct Subject {
  mlir::MLIRContext &context;
  std::string pipeline;
  Goal goal;
};

/// Tries the pass on `count` programs, away from this process. Outcomes arrive
/// in order.
void runTrials(const Subject &subject, size_t count,
               function_ref<std::string(size_t)> programAt,
               function_ref<void(size_t, const Outcome &)> onOutcome);
Outcome runTrial(const Subject &subject, StringRef program);

} // namespace lens::differential

#endif
