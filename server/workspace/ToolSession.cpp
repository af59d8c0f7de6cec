#include "server/workspace/ToolSession.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolMessages.h"

namespace lens {

constexpr size_t maxCauseBytes = 500;

Expected<ToolSession::Result> ToolSession::run(const Text &input,
                                               const Pipeline &pipeline) const {
  Expected<std::vector<std::string>> arguments =
      tool().argumentsFor(pipeline, input.str());
  if (!arguments)
    return arguments.takeError();
  Expected<ProgramRun> run =
      runProgram(workers, tool().path, *arguments, input.str(), stop);
  if (!run)
    return run.takeError();
  StepOutcome outcome{.status = run->succeeded()    ? StepStatus::Changed
                                : run->fate.empty() ? StepStatus::Failed
                                                    : StepStatus::Crashed,
                      .output = std::move(run->errors)};
  extractDiagnostics(outcome, &input);
  if (!run->fate.empty())
    outcome.diagnostics.push_back(
        makeErrorDiagnostic((tool().name() + " " + run->fate).str()));
  else if (!run->succeeded() && !findError(outcome.diagnostics))
    outcome.diagnostics.push_back(makeErrorDiagnostic(formatv(
        "{0} failed: {1}", tool().name(),
        outcome.output.empty()
            ? "it gave no reason"
            : abbreviate(StringRef(outcome.output).trim(), maxCauseBytes))));
  return Result{std::move(outcome), std::move(run->output)};
}

Expected<std::string> ToolSession::print(const Text &input,
                                         const Pipeline &pipeline) const {
  Expected<Result> result = run(input, pipeline);
  if (!result)
    return result.takeError();
  if (!result->outcome.succeeded())
    return createStringError(firstError(result->outcome.diagnostics).message);
  return std::move(result->ir);
}

ChunkText::ChunkText(const Text &file, Range chunk)
    : begin(std::clamp(file.start(), chunk.begin, chunk.end)),
      text(file[{begin, chunk.end}].str()) {}

void ChunkText::placeInFile(std::vector<Diagnostic> &diagnostics) const {
  auto shift = [&](std::optional<Range> &range) {
    if (range)
      range = {range->begin + begin, range->end + begin};
  };
  for (Diagnostic &diagnostic : diagnostics) {
    shift(diagnostic.range);
    for (Note &note : diagnostic.notes)
      shift(note.range);
  }
}

} // namespace lens
