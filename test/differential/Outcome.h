// What a pass did to one program.

#ifndef LENS_TEST_DIFFERENTIAL_OUTCOME_H
#define LENS_TEST_DIFFERENTIAL_OUTCOME_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/STLForwardCompat.h"
#include <map>

namespace lens::differential {

struct Share {
  /// Those that fell short of the goal before the pass.
  int64_t candidates = 0;
  /// Those that the pass brought nearer to it.
  int64_t rewritten = 0;
  /// Those that it brought all the way.
  int64_t finished = 0;

  Share &operator+=(const Share &other) {
    candidates += other.candidates;
    rewritten += other.rewritten;
    finished += other.finished;
    return *this;
  }
};

/// By the name of the op.
using Shares = std::map<std::string, Share>;

enum class Verdict {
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

/// In the order of `Verdict`.
constexpr StringLiteral verdictNames[] = {
    "same",       "wrong value", "undefined behaviour",
    "invalid IR", "crash",       "lost attribute",
    "refused",    "bad program"};

inline StringRef nameOf(Verdict verdict) {
  return verdictNames[llvm::to_underlying(verdict)];
}

struct Outcome {
  Verdict verdict = Verdict::Same;
  std::string detail;
  /// Empty unless the pass gave valid IR.
  Shares shares;
};

} // namespace lens::differential

#endif
