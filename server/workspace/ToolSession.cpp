#include "server/workspace/ToolSession.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolMessages.h"

namespace lens {

constexpr size_t maxCauseBytes = 500;

static std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

Expected<ProgramRun> ToolSession::start(std::vector<std::string> arguments,
                                        StringRef ir) const {
  // A tool without the flag, such as MLIR 16's, runs a file's reproducer
  // unasked. A name of the same length hides that, in bytecode too, and moves
  // no place.
  constexpr StringLiteral resource = "mlir_reproducer";
  constexpr StringLiteral disguise = "mlir_Reproducer";
  if (tool().flags.contains("run-reproducer") || !ir.contains(resource))
    return runProgram(workers, tool().path, std::move(arguments), ir, stop);
  Expected<ProgramRun> run =
      runProgram(workers, tool().path, std::move(arguments),
                 replaceAll(ir, resource, disguise), stop);
  if (run)
    for (std::string *printed : {&run->output, &run->errors})
      *printed = replaceAll(*printed, disguise, resource);
  return run;
}

Expected<ToolSession::Result> ToolSession::run(const Text &input,
                                               const Pipeline &pipeline) const {
  Expected<std::vector<std::string>> arguments =
      tool().argumentsFor(pipeline, input.str());
  if (!arguments)
    return arguments.takeError();
  Expected<ProgramRun> run = start(*arguments, input.str());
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
