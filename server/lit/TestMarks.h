// What an editor marks in a test that fails.

#ifndef LENS_SERVER_LIT_TESTMARKS_H
#define LENS_SERVER_LIT_TESTMARKS_H

#include "server/lit/TestResult.h"

namespace lens {

struct TestMarks {
  /// The tool's.
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> checks;
  /// The RUN lines whose failure has no other place.
  std::vector<Diagnostic> lines;
};

/// Leaves out what several RUN lines find alike, and what is `shown` already.
TestMarks marksOf(const TestResult &result, const Text &file,
                  ArrayRef<Diagnostic> shown);

} // namespace lens

#endif
