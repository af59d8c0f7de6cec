#include "server/cli/Console.h"
#include "server/cli/Files.h"
#include "server/cli/Flags.h"
#include "server/cli/TraceReport.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Runs a pipeline one pass at a time, and tells what each did.
FILE is text or bytecode, or - for standard input.

Example:
  mlir-lens trace examples/matmul.mlir -p convert-linalg-to-loops,canonicalize --diff
)";

int runTraceCommand(Arguments arguments) {
  PipelineFlags flags;
  cl::opt<bool> withDiffs("diff", cl::desc("Show what each step changed"),
                          cl::cat(flags.category));
  cl::opt<bool> asJson("json", cl::desc("Print JSON"), cl::cat(flags.category));
  cl::opt<std::string> output(
      "o", cl::desc("Write the final IR to this file, or to -"),
      cl::value_desc("file"), cl::cat(flags.category));
  if (!flags.parse("mlir-lens trace", arguments, overview))
    return exitWrongUsage;

  WorkerPool workers(flags.limits());
  Expected<SnapshotPtr> input = readInput(flags.file);
  if (!input)
    return fail(input.takeError());
  const Snapshot &file = **input;
  PipelineChoice pipeline = choosePipeline(workers, file, flags.pipeline, {});
  if (pipeline.source == PipelineSource::None)
    return wrongUsage(file.name + " has neither a RUN line with passes nor a "
                                  "reproducer. Give a pipeline with -p");

  raw_ostream &report = output == "-" ? llvm::errs() : llvm::outs();
  Trace trace;
  auto onProgress = [&] {
    clearProgress();
    const TracedStep &step = trace.latest();
    if (!asJson)
      printLatestStep(trace, report);
    if (!asJson && withDiffs && step.diff())
      printDiff(*step.diff(), report);
    report.flush();
    printDiagnostics(file, step.outcome.diagnostics);
    if (step.outcome.succeeded() && trace.ended < trace.steps.size())
      showProgress(formatv("Running step {0} of {1}: {2}", trace.ended + 1,
                           trace.steps.size(),
                           labelOf(trace.steps[trace.ended].name)));
  };
  showProgress("Parsing " + file.name);
  Error error = runTrace(workers, file, pipeline, trace, onProgress, {});
  if (!trace.input.outcome.succeeded())
    printDiagnostics(file, trace.input.outcome.diagnostics);
  if (error) {
    int status = exitFailed;
    if (Error other = llvm::handleErrors(
            std::move(error), [&](const PipelineError &mistake) {
              status = failInPipeline(mistake, pipeline, file.name);
            }))
      return fail(std::move(other));
    return status;
  }

  if (asJson)
    report << printJson(traceToJson(trace, file.text(), withDiffs),
                        /*isPretty=*/true)
           << '\n';
  const TracedStep &last = trace.latest();
  if (!last.outcome.succeeded()) {
    report.flush();
    if (llvm::none_of(last.outcome.diagnostics,
                      std::mem_fn(&Diagnostic::isError)))
      return fail(createStringError(
          (trace.ended == 0 ? "MLIR's parser" : "'" + last.name.pass + "'") +
          " failed, and gave no reason"));
    return exitFailed;
  }
  if (!output.empty())
    if (Error failure = writeOutput(output, last.stage->text().str()))
      return fail(std::move(failure));
  return exitDone;
}

} // namespace lens
