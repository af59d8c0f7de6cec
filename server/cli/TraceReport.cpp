#include "server/cli/TraceReport.h"
#include "lib/Log/Compilations.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Functions.h"
#include "lib/Trace/Chunks.h"
#include "lib/Trace/UnmatchedAnchor.h"
#include "server/cli/Console.h"
#include "server/cli/FailureReport.h"
#include "server/cli/FindReport.h"
#include "server/cli/LeftReport.h"
#include "server/cli/PatternReport.h"
#include "server/cli/PrintStep.h"
#include "server/trace/ChoosePipeline.h"
#include "server/trace/ShellCommands.h"
#include "server/workspace/Files.h"

namespace lens {

int TraceReport::failToRead(Error error) {
  int status = exitFailed;
  if (Error other = llvm::handleErrors(
          std::move(error), [&](const PipelineError &mistake) {
            status = failInPipeline(mistake, pipeline, file.name);
          }))
    return fail(std::move(other));
  return status;
}

std::optional<size_t> TraceReport::findFailure() const {
  for (size_t step : llvm::seq(trace.ended + 1))
    if (const StepOutcome &outcome = trace.steps[step].outcome;
        outcome.isFailure() &&
        (step == trace.ended || !outcome.failedChunks.empty()))
      return step;
  return std::nullopt;
}

Error TraceReport::writeResult() {
  bool hasIR = trace.latest().outcome.succeeded();
  if (hasIR)
    noteUnknownIR(trace.latest());
  std::string ir = hasIR ? source.printedIR(trace.ended) : "";
  if (trace.capabilities.hasPipeline)
    ir = outputOf(llvm::cantFail(pipeline.parse()), file.text(), std::move(ir),
                  trace.failedChunks());
  return writeOutput(flags.output, ir);
}

int TraceReport::print(const StepNumber &number) {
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

int TraceReport::run(const std::optional<FollowedLine> &followed) {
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
bool TraceReport::showsTable() const {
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

void TraceReport::onProgress() {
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

void TraceReport::explainFailure(size_t number, const SourceMap &sources) {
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

void TraceReport::explainIllegalOp(const SourceMap &sources) {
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

Error TraceReport::writeReproducer(size_t step) {
  showProgress("Making a reproducer");
  Expected<std::string> text = source.makeReproducer(trace, step, {});
  if (!text)
    return createStringError("cannot make a reproducer: " +
                             toString(text.takeError()));
  return writeOutput(flags.reproducer, *text);
}

void TraceReport::listCompilations() {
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

Error TraceReport::expand(const SourceMap &sources) {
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

Error TraceReport::answer(const SourceMap &sources,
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

} // namespace lens
