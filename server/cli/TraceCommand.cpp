#include "lib/Log/Compilations.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Functions.h"
#include "lib/Trace/Chunks.h"
#include "lib/Trace/UnmatchedAnchor.h"
#include "server/cli/Console.h"
#include "server/cli/FailureReport.h"
#include "server/cli/FindReport.h"
#include "server/cli/Flags.h"
#include "server/cli/FollowReport.h"
#include "server/cli/LeftReport.h"
#include "server/cli/PatternReport.h"
#include "server/cli/PrintStep.h"
#include "server/cli/StepTable.h"
#include "server/cli/TraceJson.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/ShellCommands.h"
#include "server/trace/Sources.h"
#include "server/trace/TraceInput.h"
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
               "in the file, or in the result of a step: 7, 7.3 or 'last'"),
      cl::value_desc("[step:]line"), cl::cat(category)};
  cl::opt<std::string> find{
      "find",
      cl::desc("Show where the number of ops with this text changes,\nand "
               "which pass made those that are left"),
      cl::value_desc("text"), cl::cat(category)};
  cl::opt<std::string> print{
      "print", cl::desc("Print only the IR after this step: 7, 7.3 or 'last'"),
      cl::value_desc("step"), cl::cat(category)};
  cl::opt<std::string> expand{
      "expand",
      cl::desc("List the transform ops, rewrites and folds of this step:\n7, "
               "7.3 or 'last'"),
      cl::value_desc("step"), cl::cat(category)};
  cl::opt<std::string> reproducer{
      "reproducer",
      cl::desc("If a pass fails, write a file with which\n'mlir-opt "
               "--run-reproducer' runs it alone"),
      cl::value_desc("file"), cl::cat(category)};
  cl::opt<bool> finishes{
      "finish",
      cl::desc("Search for the rest of the pipeline to the LLVM dialect,\nand "
               "trace that. There need be no pipeline to start from"),
      cl::cat(category)};
  cl::opt<bool> asJson{"json", cl::desc("Print JSON"), cl::cat(category)};
  cl::opt<std::string> output{
      "o", cl::desc("Write the final IR to this file, or to -"),
      cl::value_desc("file"), cl::cat(category)};
};

class TraceCommand {
public:
  /// `compilations` is empty unless the source is one of them.
  TraceCommand(const TraceFlags &flags, WorkerPool &workers,
               const Snapshot &file, PipelineChoice pipeline,
               TraceSource &source, ArrayRef<Compilation> compilations)
      : flags(flags), workers(workers), file(file),
        pipeline(std::move(pipeline)), source(source), trace(source.trace()),
        compilations(compilations),
        report(flags.output == "-" || flags.reproducer == "-" ? llvm::errs()
                                                              : llvm::outs()),
        filter{flags.onlyChanged, flags.functionName(), flags.withDiffs},
        json{source, filter, flags.withPatterns} {}

  int run(const std::optional<FollowedLine> &followed);
  int print(const StepNumber &number);

private:
  int failToRead(Error error);
  bool showsTable() const;
  void onProgress();
  void listCompilations();
  /// The first that `mlir-opt` would exit with an error for.
  std::optional<size_t> findFailure() const;
  Error writeResult();
  void explainFailure(size_t number, const SourceMap &sources);
  void explainIllegalOp(const SourceMap &sources);
  Error writeReproducer(size_t step);
  Error expand(const SourceMap &sources);
  Error answer(const SourceMap &sources,
               const std::optional<FollowedLine> &followed);

  const TraceFlags &flags;
  WorkerPool &workers;
  const Toolchain &toolchain = workers.toolchain;
  const Snapshot &file;
  PipelineChoice pipeline;
  TraceSource &source;
  const Trace &trace;
  ArrayRef<Compilation> compilations;
  raw_ostream &report;
  StepFilter filter;
  bool hasMetFunction = false;
  /// The table until then, which is not shown for a mistyped name.
  std::string heldRows;
  TraceJson json;
  std::optional<StepTable> table;
  bool hasSaidUnobserved = false;
};

} // namespace

int TraceCommand::failToRead(Error error) {
  int status = exitFailed;
  if (Error other = llvm::handleErrors(
          std::move(error), [&](const PipelineError &mistake) {
            status = failInPipeline(mistake, pipeline, file.name);
          }))
    return fail(std::move(other));
  return status;
}

std::optional<size_t> TraceCommand::findFailure() const {
  for (size_t step : llvm::seq(trace.ended + 1))
    if (const StepOutcome &outcome = trace.steps[step].outcome;
        outcome.isFailure() &&
        (step == trace.ended || !outcome.failedChunks.empty()))
      return step;
  return std::nullopt;
}

Error TraceCommand::writeResult() {
  bool hasIR = trace.latest().outcome.succeeded();
  if (hasIR)
    noteUnknownIR(trace.latest());
  std::string ir = hasIR ? source.printedIR(trace.ended) : "";
  if (trace.capabilities.hasPipeline)
    ir = outputOf(llvm::cantFail(pipeline.parse()), file.text(), std::move(ir),
                  trace.failedChunks());
  return writeOutput(flags.output, ir);
}

int TraceCommand::print(const StepNumber &number) {
  // Later steps need not run, and may never end.
  std::stop_source stop;
  auto stopAtStep = [&] {
    if (trace.capabilities.hasPipeline && trace.ended >= number.path.front())
      stop.request_stop();
  };
  Error error = source.read({.wantsAllIR = number.path.size() > 1}, stopAtStep,
                            stop.get_token());
  std::optional<size_t> failure = findFailure();
  if (failure)
    printDiagnostics(file, trace.steps[*failure].outcome.diagnostics);
  if (error && !stop.stop_requested())
    return failToRead(std::move(error));
  llvm::consumeError(std::move(error));
  if (!trace.input().outcome.succeeded())
    return exitFailed;
  bool hasFailed = failure.has_value();
  Expected<std::string> ir =
      printStep(source, file.text(), number, flags.function);
  if (!ir)
    return hasFailed ? fail(ir.takeError())
                     : wrongUsage(toString(ir.takeError()));
  if (Error unwritten = writeOutput("-", *ir))
    return fail(std::move(unwritten));
  return hasFailed ? exitFailed : exitDone;
}

int TraceCommand::run(const std::optional<FollowedLine> &followed) {
  if (flags.finishes && flags.asJson)
    json.ofTrace["pipeline"] = pipeline.text;
  else if (flags.finishes)
    report << "Pipeline: " << pipeline.text << "\n\n";
  showProgress("Parsing " + file.name);
  Error error = source.read({.wantsDeclined = flags.withPatterns,
                             .wantsAllIR = followed || !flags.find.empty()},
                            [&] { onProgress(); }, {});
  clearProgress();
  if (!trace.input().outcome.succeeded())
    printDiagnostics(file, trace.input().outcome.diagnostics);
  if (error)
    return failToRead(std::move(error));

  int status = exitDone;
  SourceMap sources(trace, file.text());
  if (std::optional<size_t> failure = findFailure()) {
    explainFailure(*failure, sources);
    status = exitFailed;
  }
  if (!flags.output.empty() &&
      (status == exitDone || trace.latest().outcome.succeeded()))
    if (Error failure = writeResult())
      status = fail(std::move(failure));
  if (trace.input().outcome.succeeded()) {
    if (flags.asJson && trace.capabilities.holdsAllIR)
      json.ofTrace["tracedBack"] = countTracedBack(sources);
    if (Error failure = answer(sources, followed))
      status = status == exitDone ? wrongUsage(toString(std::move(failure)))
                                  : fail(std::move(failure));
    if (flags.asJson || showsTable())
      reportLeftOps({workers, source, trace, pipeline}, sources, flags.finishes,
                    report, flags.asJson ? &json.ofTrace : nullptr);
    listCompilations();
  }
  if (flags.asJson)
    json.print(sources, report);
  return status;
}

/// An answer comes first, unless more was asked for.
bool TraceCommand::showsTable() const {
  return !flags.asJson && (flags.expand.empty() || flags.withPatterns) &&
         (flags.withDiffs || flags.withPatterns ||
          (flags.follow.empty() && flags.find.empty()));
}

static bool hasFunction(const TracedStep &step, StringRef name) {
  return (step.ir && functionNamed(*step.listing(), name)) ||
         (step.inner && llvm::any_of(step.inner->steps, [&](const auto &inner) {
            return hasFunction(inner, name);
          }));
}

void TraceCommand::onProgress() {
  clearProgress();
  TracedStep step =
      (filter.withRows && showsTable()) || !filter.function.empty()
          ? source.loadStep(trace.ended)
          : trace.latest();
  hasMetFunction = hasMetFunction || filter.function.empty() ||
                   hasFunction(step, filter.function);
  const Provenance *provenance = step.provenance.get();
  bool isObserved = trace.hasPatternsOf(step);
  llvm::raw_string_ostream held(heldRows);
  if (hasMetFunction)
    report << std::exchange(heldRows, "");
  raw_ostream &rows = hasMetFunction ? report : held;
  if (showsTable() && !table)
    table.emplace(trace, filter).printInput(step, rows);
  else if (showsTable())
    table->print(std::to_string(trace.ended), step, rows, [&] {
      if (flags.withPatterns && provenance && isObserved)
        PatternReport{SourceMap(trace, file.text()), trace.ended, *provenance,
                      provenance->events}
            .print("      ", rows);
    });
  report.flush();
  if (showsTable() || flags.asJson || step.outcome.isFailure())
    printDiagnostics(file, diagnosticsToShow(step));
  if (!flags.asJson)
    for (const Crash &crash : step.outcome.crashes)
      printCrash(crash, llvm::errs());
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

void TraceCommand::explainFailure(size_t number, const SourceMap &sources) {
  const TracedStep &step = trace.steps[number];
  std::string culprit =
      number == 0 ? "MLIR's parser" : "'" + step.name.pass + "'";
  if (!findError(step.outcome.diagnostics))
    fail(createStringError(culprit + " failed, and gave no reason"));
  if (number == 0) {
    if (StringRef advice = adviceOnInput(file, toolchain); !advice.empty())
      printNote(advice);
    return;
  }

  if (flags.asJson && step.failedText)
    json.ofLastStep["failedIR"] = *step.failedText;
  if (!step.outcome.succeeded() && step.provenance &&
      step.provenance->illegalOp != noId)
    explainIllegalOp(sources);
  else if (step.outcome.succeeded())
    printNote(formatv("to see where {0} gave up, add --chunk {1}", culprit,
                      step.outcome.failedChunks.front() + 1));
  if (flags.reproducer.empty() && !trace.capabilities.canReplay)
    return;
  if (flags.reproducer.empty())
    printNote(formatv("for a file that runs {0} alone, on the input of step "
                      "{1}, add --reproducer FILE",
                      culprit, number));
  else if (Error error = writeReproducer(number))
    fail(std::move(error));
  else if (flags.reproducer != "-")
    printNote(formatv("to run {0} alone: {1} {2}", culprit,
                      spellReproducerCommand(toolchain, trace, number),
                      spellPath(flags.reproducer)));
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

Error TraceCommand::writeReproducer(size_t step) {
  showProgress("Making a reproducer");
  Expected<std::string> text = source.makeReproducer(trace, step, {});
  if (!text)
    return createStringError("cannot make a reproducer: " +
                             toString(text.takeError()));
  return writeOutput(flags.reproducer, *text);
}

void TraceCommand::listCompilations() {
  if (flags.asJson) {
    Json &list = json.ofTrace["compilations"];
    for (const Compilation &compilation : compilations)
      list.push_back(
          {{"name", compilation.name}, {"steps", compilation.steps}});
    if (compilations.empty())
      list.push_back(
          {{"name", nameOfCompilation(trace.input().ir->text().str())},
           {"steps", trace.steps.size() - 1}});
  } else if (compilations.size() > 1 &&
             flags.compilation.getNumOccurrences() == 0) {
    report << "\nThis is the first of " << compilations.size()
           << " compilations. Choose another with --compilation:\n";
    for (auto [index, compilation] : llvm::enumerate(compilations))
      report << formatv("{0,4}  {1} ({2})\n", index + 1, compilation.name,
                        countOf(compilation.steps, "step"));
  }
}

Error TraceCommand::expand(const SourceMap &sources) {
  StepNumber number = StepNumber::parse(flags.expand).value_or(StepNumber());
  if (number.path.front() == StepNumber::last)
    number.path = {trace.ended};
  size_t outer = number.path.front();
  if (outer == 0)
    return createStringError("step 0 is the input, and has nothing inside");
  if (!canExpand(trace, outer)) {
    Expected<const TracedStep &> step = findStep(trace, number);
    if (!step)
      return step.takeError();
    if (!step->inner)
      return createStringError(
          trace.capabilities.canReplay
              ? "a pass that another pass has run cannot be expanded"
              : "the step has run in another program, so it cannot be "
                "replayed. Its passes must be loaded as a plugin for that");
    if (!flags.asJson)
      StepTable(trace, filter).print(number.str(), *step, report);
    return Error::success();
  }
  showProgress(formatv("Replaying step {0}", outer));
  Expected<ExpandReport> inside =
      ExpandReport::read(source, sources, number, filter);
  clearProgress();
  if (!inside)
    return inside.takeError();
  if (flags.asJson)
    json.expanded.emplace(std::move(*inside));
  else
    inside->print(report);
  return Error::success();
}

Error TraceCommand::answer(const SourceMap &sources,
                           const std::optional<FollowedLine> &followed) {
  if (!hasMetFunction) {
    Listing last(source.printedIR(sources.lastStep()));
    std::vector<std::string> names;
    for (FunctionSummary &function : listFunctions(last))
      names.push_back(std::move(function.name));
    return createStringError("no step has a function '" + filter.function +
                             "'." + suggestNearest(filter.function, names));
  }
  if (!flags.expand.empty())
    if (Error error = expand(sources))
      return error;
  if (!flags.find.empty()) {
    FindReport found(trace, file, flags.find, filter.function);
    if (flags.asJson)
      json.ofTrace.update(found.toJson());
    else
      found.print(report);
  }
  if (!followed)
    return Error::success();
  return reportHistory(source, file, *followed, report,
                       flags.asJson ? &json.ofTrace : nullptr);
}

int runTraceCommand(Arguments arguments) {
  TraceFlags flags;
  if (!flags.parse("mlir-lens trace", arguments, overview))
    return exitWrongUsage;
  std::optional<FollowedLine> followed = FollowedLine::parse(flags.follow);
  if (flags.follow.getNumOccurrences() > 0 && !followed)
    return wrongUsage("--follow takes LINE, STEP:LINE or last:LINE");

  std::optional<StepNumber> printed = StepNumber::parse(flags.print);
  if (flags.print.getNumOccurrences() > 0 && !printed)
    return wrongUsage("--print takes a step, such as 7 or 7.3, or 'last'");
  if (printed && (flags.asJson || flags.withDiffs || flags.withPatterns ||
                  followed || !flags.find.empty() || !flags.output.empty() ||
                  !flags.reproducer.empty() || !flags.expand.empty()))
    return wrongUsage(
        "--print prints only IR, and so goes with no other output");
  if (flags.expand.getNumOccurrences() > 0 && !StepNumber::parse(flags.expand))
    return wrongUsage("--expand takes a step, such as 7 or 7.3, or 'last'");
  if (flags.find.getNumOccurrences() > 0 && flags.find.empty())
    return wrongUsage("--find takes some text");
  Expected<Toolchain> toolchain = flags.toolchain(flags.tool);
  if (!toolchain)
    return fail(toolchain.takeError());
  WorkerPool workers(flags.limits(), std::move(*toolchain));
  Expected<TraceInput> input = openTraceInput(
      flags.file, flags.finishes || !StringRef(flags.pipeline).trim().empty());
  if (!input)
    return fail(input.takeError());
  const Snapshot &file = *input->file;
  PipelineChoice pipeline =
      withNotes(choosePipeline(workers, file, flags.pipeline, {}), file,
                workers.toolchain);
  // An empty `-p` starts the search from nothing, whatever the file names.
  if (flags.finishes && flags.pipeline.getNumOccurrences() > 0 &&
      StringRef(flags.pipeline).trim().empty())
    pipeline = {};
  if (pipeline.source == PipelineSource::None && input->stored.empty() &&
      !flags.finishes)
    return wrongUsage(file.name + " has neither a RUN line with passes nor a "
                                  "reproducer. Give a pipeline with -p");
  for (const std::string &note : pipeline.notes)
    printNote(note);
  if (flags.chunk.getNumOccurrences() > 0) {
    size_t count = llvm::expectedToOptional(pipeline.parse())
                       .value_or(Pipeline())
                       .chunksOf(file.text())
                       .size();
    if (!input->stored.empty() || flags.chunk == 0 || flags.chunk > count)
      return wrongUsage(
          formatv("--chunk takes a number from 1 to {0} here", count));
    pipeline.chunk = flags.chunk - 1;
  }
  bool isStuck =
      flags.finishes && !finishPipeline(workers, input->file, pipeline);
  // With a cache, a replay starts from a checkpoint and not from the file.
  RerunCache cache;
  bool replays =
      !flags.expand.empty() || (printed && printed->path.size() > 1) ||
      (followed && followed->step && followed->step->path.size() > 1);
  Expected<Compilation> chosen = chooseCompilation(
      input->stored.empty()
          ? std::vector<Compilation>{{.source = makePipelineSource(
                                          workers, input->file, pipeline,
                                          replays ? &cache : nullptr)}}
          : input->stored,
      flags.compilation);
  if (!chosen)
    return wrongUsage(toString(chosen.takeError()));
  TraceCommand command(flags, workers, file, std::move(pipeline),
                       *chosen->source, input->stored);
  int status = printed ? command.print(*printed) : command.run(followed);
  return isStuck && status == exitDone ? exitFailed : status;
}

} // namespace lens
