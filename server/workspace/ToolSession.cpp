#include "server/workspace/ToolSession.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolMessages.h"

namespace lens {

constexpr size_t maxCauseBytes = 500;

static std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

Expected<ProgramRun>
ToolSession::start(StringRef ir, const Pipeline &pipeline, StringRef flag,
                   function_ref<void(StringRef)> onErrors) const {
  ProgramJob job{.program = tool().path,
                 .wantsResult = true,
                 .isConfined = pipeline.isConfined && !pipeline.passes.empty(),
                 .passes = pipeline.passes.size()};
  if (Error error = tool().argumentsFor(pipeline).moveInto(job.arguments))
    return error;
  if (!flag.empty())
    job.arguments.push_back(flag.str());

  // A tool without the flag, such as MLIR 16's, runs a file's reproducer
  // unasked. A name of the same length hides that, in bytecode too, and moves
  // no place.
  constexpr StringLiteral resource = "mlir_reproducer";
  constexpr StringLiteral disguise = "mlir_Reproducer";
  bool isDisguised =
      !tool().flags.contains("run-reproducer") && ir.contains(resource);
  Expected<ProgramRun> run = runProgram(
      workers, std::move(job),
      isDisguised ? StringRef(replaceAll(ir, resource, disguise)) : ir, stop,
      onErrors);
  if (!run)
    return run;
  if (run->succeeded() && run->result.empty())
    return createStringError(tool().name() +
                             " wrote no IR to the file that -o names. A script "
                             "around a tool must pass all of its arguments on");
  if (isDisguised)
    for (std::string *printed : {&run->result, &run->errors})
      *printed = replaceAll(*printed, disguise, resource);
  return run;
}

Expected<ToolSession::Result> ToolSession::run(const Text &input,
                                               const Pipeline &pipeline) const {
  Expected<ProgramRun> run = start(input.str(), pipeline);
  if (!run)
    return run.takeError();
  StepOutcome outcome{.status = run->succeeded() ? StepStatus::Changed
                                : run->fate      ? run->fate->status()
                                                 : StepStatus::Failed,
                      .output = std::move(run->errors)};
  extractDiagnostics(outcome, &input);
  if (run->fate)
    outcome.diagnostics.push_back(
        makeErrorDiagnostic((tool().name() + " " + run->fate->text).str()));
  else if (!run->succeeded() && !findError(outcome.diagnostics))
    outcome.diagnostics.push_back(makeErrorDiagnostic(formatv(
        "{0} failed: {1}", tool().name(),
        outcome.output.empty()
            ? "it gave no reason"
            : abbreviate(StringRef(outcome.output).trim(), maxCauseBytes))));
  return Result{std::move(outcome), std::move(run->result)};
}

Expected<std::string> ToolSession::print(const Text &input,
                                         const Pipeline &pipeline) const {
  Expected<Result> result = run(input, pipeline);
  if (!result)
    return result.takeError();
  if (!result->outcome.succeeded())
    return llvm::make_error<ToolError>(
        firstError(result->outcome.diagnostics).message);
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
