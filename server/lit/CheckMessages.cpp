#include "server/lit/CheckMessages.h"
#include "lib/Checks/CheckLines.h"
#include "lib/Support/Strings.h"

namespace lens {

constexpr size_t maxQuotedBytes = 400;

std::string quoteLine(const Text &input, unsigned line) {
  return line < input.lineCount()
             ? abbreviate(input[input.line(line)].trim(), maxQuotedBytes)
             : "";
}

std::string describeFailure(const CheckResult &result, const Text &input) {
  using enum CheckResult::Kind;
  if (result.kind == Invalid)
    return llvm::join(result.notes, "\n");
  StringRef lead = "the output has what this forbids, on line";
  if (result.kind == WrongLine)
    lead = "this matches in the wrong place, on output line";
  else if (result.kind == NotFound && result.isSimilar)
    lead = "no match in the output. The nearest is line";
  else if (result.kind == NotFound)
    lead = "no match in the output. The search began at line";
  std::string message = formatv("{0} {1}:\n{2}", lead, result.inputLine + 1,
                                quoteLine(input, result.inputLine));
  if (!result.notes.empty())
    message += "\nwith " + llvm::join(result.notes, ", ");
  return message;
}

std::vector<Diagnostic> findFailedChecks(const Text &file,
                                         const CheckRun &run) {
  std::vector<Diagnostic> errors;
  std::vector<CheckLine> checks = findCheckLines(file, run.command);
  DenseSet<unsigned> marked;
  for (const CheckLine &check : checks)
    for (const CheckVariable &variable : check.variables)
      if (variable.isUndefined) {
        errors.push_back(makeErrorDiagnostic("undefined variable: " +
                                                 file[variable.range].str(),
                                             variable.range));
        marked.insert(check.line);
      }

  for (const CheckResult &result : run.results) {
    if (result.kind == CheckResult::Kind::Matched || !result.checkLine ||
        *result.checkLine >= file.lineCount() ||
        !marked.insert(*result.checkLine).second)
      continue;
    auto check = std::ranges::lower_bound(checks, *result.checkLine, {},
                                          &CheckLine::line);
    errors.push_back(makeErrorDiagnostic(
        describeFailure(result, *run.input),
        check != checks.end() && check->line == *result.checkLine
            ? check->range
            : file.rangeOf(file[file.visibleLine(*result.checkLine)].trim())));
  }
  std::ranges::stable_sort(errors, {}, &Diagnostic::range);
  return errors;
}

} // namespace lens
