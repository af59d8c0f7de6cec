// What has come of running the RUN lines of a test.

#ifndef LENS_SERVER_LIT_TESTRESULT_H
#define LENS_SERVER_LIT_TESTRESULT_H

#include "lib/Checks/CheckResult.h"
#include "lib/Checks/FileCheckCommand.h"
#include "lib/Syntax/Diagnostic.h"

namespace lens {

/// A FileCheck command that has read its directives from the test.
struct CheckRun {
  FileCheckCommand command;
  std::shared_ptr<const Text> input;
  std::vector<CheckResult> results;
};

enum class TestVerdict : uint8_t { Passes, Fails, NotRun };

inline StringRef nameOf(TestVerdict verdict) {
  constexpr std::array<StringRef, 3> names = {"passes", "fails", "not run"};
  return names[llvm::to_underlying(verdict)];
}

struct LineResult {
  /// Of the RUN line.
  Range range;
  TestVerdict verdict = TestVerdict::Passes;
  /// Empty if it passes.
  std::string reason;
  /// What makes it fail, in the IR or its `expected-*` comments, and in the
  /// directives. All have a place.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> failedChecks;
  std::vector<CheckRun> checkRuns;
  /// What its last `*-opt` has printed.
  std::string output;
};

using TestResult = std::vector<LineResult>;

} // namespace lens

#endif
