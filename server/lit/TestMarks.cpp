#include "server/lit/TestMarks.h"
#include "lib/Syntax/MLIRMessages.h"
#include <set>

namespace lens {

TestMarks marksOf(const TestResult &result, const Text &file,
                  ArrayRef<Diagnostic> shown) {
  std::set<std::pair<unsigned, StringRef>> seen;
  auto isNew = [&](const Diagnostic &diagnostic) {
    return seen
        .emplace(file.lineOf(diagnostic.range->begin),
                 messages::withoutUnexpected(diagnostic.message))
        .second;
  };
  for (const Diagnostic &diagnostic : shown)
    if (diagnostic.range)
      isNew(diagnostic);

  TestMarks marks;
  for (const LineResult &line : result) {
    llvm::copy_if(line.errors, std::back_inserter(marks.errors), isNew);
    llvm::copy_if(line.failedChecks, std::back_inserter(marks.checks), isNew);
    if (line.verdict == TestVerdict::Fails && line.errors.empty() &&
        line.failedChecks.empty())
      marks.lines.push_back(makeErrorDiagnostic(line.reason, line.range));
  }
  for (Diagnostic &error : marks.errors)
    if (messages::isUnmetExpectation(error.message))
      error.range->end = file.line(file.lineOf(error.range->begin)).end;
  return marks;
}

} // namespace lens
