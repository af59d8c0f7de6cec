// What a pass did to one program.

#ifndef LENS_TEST_DIFFERENTIAL_OUTCOME_H
#define LENS_TEST_DIFFERENTIAL_OUTCOME_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/STLForwardCompat.h"
#include <map>

namespace lens::differential {

struct RewriteCount {
  /// The ops that the pass should rewrite.
  int64_t candidates = 0;
  /// Those that it rewrote, at least in part.
  int64_t rewritten = 0;
  /// Those that it rewrote completely.
  int64_t finished = 0;

  RewriteCount &operator+=(const RewriteCount &other) {
    candidates += other.candidates;
    rewritten += other.rewritten;
    finished += other.finished;
    return *this;
  }
};

/// By the name of the op.
using RewriteCounts = std::map<std::string, RewriteCount>;

enum class TrialStatus {
  Same,
  WrongValue,
  Undefined,
  InvalidIR,
  Crash,
  LostAttribute,
  /// The pass failed, though it had all that it needed.
  Refused,
  /// The program was invalid or undefined before the pass ran.
  BadProgram,
};

/// In the order of `TrialStatus`.
constexpr StringLiteral statusNames[] = {
    "same",       "wrong value", "undefined behaviour",
    "invalid IR", "crash",       "lost attribute",
    "refused",    "bad program"};

inline StringRef nameOf(TrialStatus status) {
  return statusNames[llvm::to_underlying(status)];
}

struct Outcome {
  TrialStatus status = TrialStatus::Same;
  std::string detail;
  /// Empty unless the pass gave valid IR.
  RewriteCounts rewrites;
};

} // namespace lens::differential

#endif
