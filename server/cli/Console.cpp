#include "server/cli/Console.h"
#include "lib/Support/Strings.h"
#include "server/cli/Commands.h"
#include "server/workspace/Snapshot.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using llvm::WithColor;

namespace lens {

static void printError(const Twine &message) {
  clearProgress();
  WithColor::error(llvm::errs(), "mlir-lens") << message << '\n';
}

void printWarning(const Twine &message) {
  clearProgress();
  WithColor::warning(llvm::errs(), "mlir-lens") << message << '\n';
}

void printNote(const Twine &message) {
  clearProgress();
  WithColor::note(llvm::errs(), "mlir-lens") << message << '\n';
}

int fail(Error error) {
  printError(toString(std::move(error)));
  return exitFailed;
}

int wrongUsage(const Twine &message) {
  printError(message);
  return exitWrongUsage;
}

/// Prints the line of `range`, or of a long one the part around it, and marks
/// it.
static void printExcerpt(const Text &text, Range range) {
  constexpr size_t bytesAround = 70;
  Range line = text.visibleLine(text.lineOf(range.begin));
  Offset begin = std::clamp(range.begin, line.begin, line.end);
  StringRef before = text[{line.begin, begin}];
  std::string lead;
  if (before.size() > 2 * bytesAround) {
    before = before.drop_front(
        takeWholeCharacters(before, before.size() - bytesAround).size());
    lead = "…";
  }
  lead += before;
  llvm::errs() << lead << abbreviate(text[{begin, line.end}], 2 * bytesAround)
               << '\n';

  std::string marks;
  for (char c : lead)
    if (!continuesCharacter(c))
      marks += c == '\t' ? '\t' : ' ';
  size_t width = utf16Length(
      text[{begin, std::clamp(range.end, begin, line.end)}].take_front(
          bytesAround));
  WithColor(llvm::errs(), raw_ostream::GREEN, /*Bold=*/true)
      << marks << '^' << std::string(std::max<size_t>(width, 1) - 1, '~');
  llvm::errs() << '\n';
}

int failInPipeline(const PipelineError &error, const PipelineChoice &pipeline,
                   StringRef fileName) {
  bool isUsers = pipeline.source == PipelineSource::User;
  printError(isUsers ? "in the pipeline: " + error.cause
                     : formatv("in the {0} of {1}: {2}",
                               nameOf(pipeline.source), fileName, error.cause)
                           .str());
  printExcerpt(Text(pipeline.text), error.range);
  return isUsers ? exitWrongUsage : exitFailed;
}

void printDiagnostics(const Snapshot &file, ArrayRef<Diagnostic> diagnostics) {
  const Text &text = file.text();
  auto print = [&](auto label, StringRef message, std::optional<Range> range,
                   bool withExcerpt) {
    std::string place = file.name;
    if (range)
      place += formatv(":{0}:{1}", text.lineOf(range->begin) + 1,
                       text.columnOf(range->begin) + 1);
    label(llvm::errs(), place, false) << message << '\n';
    if (range && withExcerpt)
      printExcerpt(text, *range);
  };
  using Label = raw_ostream &(*)(raw_ostream &, StringRef, bool);
  constexpr std::array<Label, 3> labels = {WithColor::error, WithColor::warning,
                                           WithColor::remark};
  clearProgress();
  for (const Diagnostic &diagnostic : diagnostics) {
    print(labels[llvm::to_underlying(diagnostic.severity)], diagnostic.message,
          diagnostic.range, true);
    for (const Note &note : diagnostic.notes)
      print(Label(WithColor::note), note.message, note.range,
            note.range != diagnostic.range);
  }
}

void showProgress(const Twine &activity) {
  if (!llvm::errs().is_displayed())
    return;
  llvm::outs().flush();
  // A line that wraps could not be erased.
  unsigned columns = llvm::sys::Process::StandardErrColumns();
  llvm::errs() << "\r\033[K"
               << abbreviate(activity.str(), std::max(columns, 60U) - 2);
}

void clearProgress() { showProgress(""); }

} // namespace lens
