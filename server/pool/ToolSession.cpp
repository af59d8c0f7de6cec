#include "server/pool/ToolSession.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolMessages.h"

namespace lens {

constexpr size_t maxCauseBytes = 500;

static std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

Expected<ProgramRun>
ToolSession::start(StringRef ir, const Pipeline &pipeline,
                   function_ref<void(StringRef)> onDumps) const {
  ProgramJob job{.program = tool().path,
                 .wantsResult = true,
                 .isConfined = pipeline.isConfined && !pipeline.passes.empty(),
                 .passes = pipeline.passes.size()};
  if (Error error = tool().argumentsFor(pipeline).moveInto(job.arguments))
    return error;
  if (onDumps)
    llvm::append_values(job.arguments, "--mlir-print-ir-before-all",
                        "--mlir-print-ir-after-all");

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
      onDumps);
  if (!run)
    return run;
  if (isDisguised)
    for (std::string *printed : {&run->result, &run->errors})
      *printed = replaceAll(*printed, disguise, resource);
  return run;
}

std::string ToolSession::causeOfFailure(const ProgramRun &run,
                                        StringRef lastWords,
                                        const Pipeline &pipeline) {
  lastWords = lastWords.trim();
  if (lastWords.empty() && run.succeeded())
    return "it wrote no IR to the file that -o names. A script around a tool "
           "must pass all of its arguments on";
  if (lastWords.empty())
    lastWords = StringRef(run.output).trim();
  if (lastWords.empty())
    return "it gave no reason";
  std::string cause = abbreviate(lastWords, maxCauseBytes);
  if (pipeline.isConfined && lastWords.contains("Permission denied"))
    cause += ". For a pipeline from a file, it may not open sockets or write "
             "outside of TMPDIR. To allow that, give the pipeline with -p";
  return cause;
}

Expected<ToolSession::Result> ToolSession::run(const Text &input,
                                               const Pipeline &pipeline) const {
  Expected<ProgramRun> run = start(input.str(), pipeline);
  if (!run)
    return run.takeError();
  StepOutcome outcome =
      run->termination
          ? run->termination->outcomeFor(tool().name(), run->errors)
          : StepOutcome{.status = run->hasResult() ? StepStatus::Changed
                                                   : StepStatus::Failed,
                        .output = run->errors};
  extractDiagnostics(outcome, &input);
  if (!outcome.succeeded() && !findError(outcome.diagnostics))
    outcome.diagnostics.push_back(makeErrorDiagnostic(
        formatv("{0} failed: {1}", tool().name(),
                causeOfFailure(*run, outcome.output, pipeline))));
  return Result{std::move(outcome), std::move(run->result)};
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
  shiftDiagnostics(diagnostics, begin);
}

} // namespace lens
