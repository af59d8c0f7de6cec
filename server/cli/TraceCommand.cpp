#include "lib/Pipeline/Spelling.h"
#include "server/cli/Console.h"
#include "server/cli/FailureReport.h"
#include "server/cli/Flags.h"
#include "server/cli/FollowReport.h"
#include "server/cli/PatternReport.h"
#include "server/cli/TraceReport.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/ShellCommands.h"
#include "server/trace/Sources.h"
#include "server/trace/TraceInput.h"
#include "server/viewer/RenderOps.h"
#include "server/workspace/Files.h"

namespace lens {

constexpr StringLiteral overview =
    R"(Runs a pipeline one pass at a time, and tells what each did.
FILE is text or bytecode, or - for standard input. Without a pipeline, it may be
the log of --mlir-print-ir-after-all, or the folder of --mlir-print-ir-tree-dir.

Example:
  mlir-lens trace examples/matmul.mlir -p convert-linalg-to-loops,canonicalize --diff
)";

namespace {

struct TraceFlags : PipelineFlags {
  cl::opt<bool> withDiffs{"diff", cl::desc("Show what each step changed"),
                          cl::cat(category)};
  cl::opt<bool> withPatterns{
      "patterns",
      cl::desc("Show the patterns that were tried, and why they declined"),
      cl::cat(category)};
  cl::opt<std::string> follow{
      "follow",
      cl::desc("Show where an op came from and what it became.\nThe line is "
               "in the file, or in the result of a step: a number, or 'last'"),
      cl::value_desc("[step:]line"), cl::cat(category)};
  cl::opt<std::string> reproducer{
      "reproducer",
      cl::desc("If a pass fails, write a file with which\n'mlir-opt "
               "--run-reproducer' runs it alone"),
      cl::value_desc("file"), cl::cat(category)};
  cl::opt<bool> asJson{"json", cl::desc("Print JSON"), cl::cat(category)};
  cl::opt<std::string> output{
      "o", cl::desc("Write the final IR to this file, or to -"),
      cl::value_desc("file"), cl::cat(category)};
};

class TraceCommand {
public:
  TraceCommand(const TraceFlags &flags, const Toolchain &toolchain,
               const Snapshot &file, PipelineChoice pipeline,
               TraceSource &source)
      : flags(flags), toolchain(toolchain), file(file),
        pipeline(std::move(pipeline)), source(source), trace(source.trace()),
        report(flags.output == "-" || flags.reproducer == "-" ? llvm::errs()
                                                              : llvm::outs()),
        json{source, flags.withDiffs, flags.withPatterns} {}

  int run(std::optional<FollowedLine> followed);

private:
  void onProgress();
  void explainFailure(const SourceMap &sources);
  void explainIllegalOp(const SourceMap &sources);
  Error writeReproducer();
  Error follow(const SourceMap &sources, const FollowedLine &followed);

  const TraceFlags &flags;
  const Toolchain &toolchain;
  const Snapshot &file;
  PipelineChoice pipeline;
  TraceSource &source;
  const Trace &trace;
  raw_ostream &report;
  TraceJson json;
  std::optional<StepTable> table;
  bool hasSaidUnobserved = false;
};

} // namespace

int TraceCommand::run(std::optional<FollowedLine> followed) {
  showProgress("Parsing " + file.name);
  Error error = source.read(
      {.wantsDeclined = flags.withPatterns, .wantsAllIR = followed.has_value()},
      [&] { onProgress(); }, {});
  if (!trace.input().outcome.succeeded())
    printDiagnostics(file, trace.input().outcome.diagnostics);
  if (error) {
    int status = exitFailed;
    if (Error other = llvm::handleErrors(
            std::move(error), [&](const PipelineError &mistake) {
              status = failInPipeline(mistake, pipeline, file.name);
            }))
      return fail(std::move(other));
    return status;
  }

  int status = exitDone;
  SourceMap sources(trace, file.text());
  if (!trace.latest().outcome.succeeded()) {
    explainFailure(sources);
    status = exitFailed;
  } else if (!flags.output.empty()) {
    if (Error failure = writeOutput(flags.output, source.finalIR()))
      status = fail(std::move(failure));
  }
  if (trace.input().outcome.succeeded()) {
    if (flags.asJson && trace.capabilities.holdsAllIR)
      json.ofTrace["tracedBack"] = countTracedBack(sources);
    if (Error failure =
            followed ? follow(sources, *followed) : Error::success())
      status = status == exitDone ? wrongUsage(toString(std::move(failure)))
                                  : fail(std::move(failure));
  }
  if (flags.asJson)
    json.print(sources, report);
  return status;
}

void TraceCommand::onProgress() {
  clearProgress();
  TracedStep step = flags.withDiffs && !flags.asJson
                        ? source.loadStep(trace.ended)
                        : trace.latest();
  const Provenance *provenance = step.provenance.get();
  bool isObserved = trace.hasPatternsOf(step);
  if (!flags.asJson) {
    if (!table)
      table.emplace(trace);
    table->print(trace.ended, step, report);
    if (flags.withPatterns && provenance && isObserved)
      PatternReport{SourceMap(trace, file.text()), trace.ended, *provenance,
                    provenance->events}
          .print("      ", report);
    if (flags.withDiffs && step.diff())
      printDiff(*step.diff(), report);
  }
  report.flush();
  printDiagnostics(file, step.outcome.diagnostics);
  if (flags.withPatterns && !isObserved &&
      !std::exchange(hasSaidUnobserved, true))
    printNote(Twine("patterns and their reasons are unavailable, since ") +
              (trace.capabilities.hasPatterns
                   ? "this build of MLIR does not let them be watched"
                   : "the passes ran in another program. They must be loaded "
                     "as a plugin for that"));
  if (trace.canGoOn())
    showProgress(formatv("Running step {0} of {1}: {2}", trace.next(),
                         trace.steps.size() - 1,
                         labelOf(trace.steps[trace.next()].name)));
}

void TraceCommand::explainFailure(const SourceMap &sources) {
  const TracedStep &step = trace.latest();
  std::string culprit =
      trace.ended == 0 ? "MLIR's parser" : "'" + step.name.pass + "'";
  if (!findError(step.outcome.diagnostics))
    fail(createStringError(culprit + " failed, and gave no reason"));
  if (trace.ended == 0) {
    if (StringRef advice = adviceOnInput(file, toolchain); !advice.empty())
      printNote(advice);
    return;
  }

  if (flags.asJson && step.failedText)
    json.ofLastStep["failedIR"] = *step.failedText;
  if (step.provenance && step.provenance->illegalOp != noId)
    explainIllegalOp(sources);
  if (flags.reproducer.empty() && !trace.capabilities.canReplay)
    return;
  if (flags.reproducer.empty())
    printNote(formatv("for a file that runs {0} alone, on the input of step "
                      "{1}, add --reproducer FILE",
                      culprit, trace.ended));
  else if (Error error = writeReproducer())
    fail(std::move(error));
  else if (flags.reproducer != "-")
    printNote(formatv("to run {0} alone: {1} {2}", culprit,
                      spellReproducerCommand(toolchain, trace, trace.ended),
                      quoteForShell(flags.reproducer)));
}

void TraceCommand::explainIllegalOp(const SourceMap &sources) {
  showProgress("Finding out why the patterns declined");
  Provenance failed = *trace.latest().provenance;
  Error error = flags.withPatterns
                    ? Error::success()
                    : source.replay(trace, trace.ended, trace.ended,
                                    [&](size_t, Provenance replayed) {
                                      failed = std::move(replayed);
                                    },
                                    {});
  clearProgress();
  if (error)
    return printNote("the patterns' reasons are unavailable: " +
                     toString(std::move(error)));
  if (failed.illegalOp == noId)
    return printNote(
        "the pass did not fail in the same way when it was run again");
  if (flags.asJson)
    json.ofLastStep["illegalOp"] = illegalOpToJson(sources, failed);
  else
    printIllegalOp(sources, failed, llvm::errs());
}

Error TraceCommand::writeReproducer() {
  showProgress("Making a reproducer");
  Expected<std::string> text = source.makeReproducer(trace, trace.ended, {});
  if (!text)
    return createStringError("cannot make a reproducer: " +
                             toString(text.takeError()));
  return writeOutput(flags.reproducer, *text);
}

Error TraceCommand::follow(const SourceMap &sources,
                           const FollowedLine &followed) {
  Expected<OpAt> op = followed.find(sources, file);
  if (!op)
    return op.takeError();
  OpHistory history = followOp(sources, *op);
  if (flags.asJson)
    json.ofTrace["followed"] = renderHistory(sources, history);
  else
    printHistory(sources, history, report);
  return Error::success();
}

int runTraceCommand(Arguments arguments) {
  TraceFlags flags;
  if (!flags.parse("mlir-lens trace", arguments, overview))
    return exitWrongUsage;
  std::optional<FollowedLine> followed = FollowedLine::parse(flags.follow);
  if (flags.follow.getNumOccurrences() > 0 && !followed)
    return wrongUsage("--follow takes LINE, STEP:LINE or last:LINE");

  Expected<Toolchain> toolchain = flags.toolchain(flags.tool);
  if (!toolchain)
    return fail(toolchain.takeError());
  WorkerPool workers(flags.limits(), std::move(*toolchain));
  Expected<TraceInput> input =
      openTraceInput(flags.file, !StringRef(flags.pipeline).trim().empty());
  if (!input)
    return fail(input.takeError());
  const Snapshot &file = *input->file;
  PipelineChoice pipeline = choosePipeline(workers, file, flags.pipeline, {});
  if (pipeline.source == PipelineSource::None && !input->stored)
    return wrongUsage(file.name + " has neither a RUN line with passes nor a "
                                  "reproducer. Give a pipeline with -p");
  if (std::string hint = hintAbout(pipeline, workers.toolchain); !hint.empty())
    printNote(hint);
  std::shared_ptr<TraceSource> source =
      input->stored ? input->stored
                    : makePipelineSource(workers, input->file, pipeline);
  return TraceCommand(flags, workers.toolchain, file, std::move(pipeline),
                      *source)
      .run(followed);
}

} // namespace lens
