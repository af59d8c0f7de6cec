#include "server/trace/TraceBuilder.h"
#include "lib/Support/Strings.h"
#include "server/trace/StepMemo.h"
#include "server/workspace/Checker.h"

namespace lens {

void recordStep(TracedStep &step, StepOutcome outcome, StepProduct &product,
                const TracedStep *previous) {
  step.outcome = std::move(outcome);
  step.provenance = std::make_shared<Provenance>(std::move(product.provenance));
  if (!step.outcome.succeeded())
    return;
  bool hasChanged = step.outcome.status == StepStatus::Changed;
  step.stage = hasChanged
                   ? std::make_shared<StepIR>(std::exchange(product.text, {}),
                                              step.provenance)
                   : previous->stage;
  step.comparison = std::make_shared<LazyDiff>(
      previous ? previous->stage : step.stage, step.stage, step.provenance);
  step.ops = hasChanged ? step.listing()->opCount() : previous->ops;
  if (hasChanged && previous)
    step.counts = step.diff()->counts;
}

Error TraceBuilder::runFromStart(const TraceJob &job) {
  keepsCheckpoints = job.keepsCheckpoints;
  return llvm::handleErrors(
      runner.runFromText(job, runner.snapshot.text().str(),
                         std::bind_front(&TraceBuilder::accept, this)),
      [&](const WorkerDeath &death) { return explainDeath(death); });
}

Error TraceBuilder::runOn(TraceJob job) {
  keepsCheckpoints = job.keepsCheckpoints;
  knowsSteps = true;
  job.firstStep = trace.ended;
  return llvm::handleErrors(
      runner.resume(std::move(job), trace,
                    std::bind_front(&TraceBuilder::accept, this)),
      [&](const WorkerDeath &death) { return explainDeath(death); });
}

void TraceBuilder::record(size_t number, StepOutcome outcome,
                          StepProduct &product) {
  TracedStep &step = trace.at(number);
  const TracedStep *previous = number == 0 ? nullptr : &trace.at(number - 1);
  recordStep(step, std::move(outcome), product, previous);
  if (!keepsCheckpoints)
    return;
  memoize(step, product, previous, runner.snapshot.name, trace.moves.size());
  // What a pass has left in its context would be missing from a new one.
  if (step.outcome.hasLoadedDialects)
    step.name.key.clear();
  if (llvm::any_of(ArrayRef(trace.steps).take_front(number),
                   [](const TracedStep &ran) { return ran.name.key.empty(); }))
    step.checkpoint = nullptr;
}

void TraceBuilder::accept(TraceJob::Reply reply, StepProduct product) {
  using enum TraceJob::Reply::Kind;
  switch (reply.kind) {
  case Input:
    trace.inputDialects = std::move(reply.dialects);
    return record(0, std::move(reply.outcome), product);
  case Steps:
    if (std::exchange(knowsSteps, true))
      return;
    trace.dialects = std::move(reply.dialects);
    for (StepName &name : reply.steps)
      trace.steps.emplace_back().name = std::move(name);
    return onProgress();
  case Chunk:
    chunk = reply.outcome.chunk;
    return;
  case Step:
    chunk = 0;
    record(trace.ended + 1, std::move(reply.outcome), product);
    // The text of a failure follows, unless printing it crashes.
    if (trace.at(++trace.ended).outcome.succeeded())
      onProgress();
    return;
  case Text:
    trace.at(trace.ended).failedText =
        std::make_shared<std::string>(std::move(product.text));
    return onProgress();
  case Trial:
    return;
  }
}

/// Checking unit by unit finds the function that the parser dies on.
static std::vector<Diagnostic> explainInputDeath(const StepRunner &runner,
                                                 const WorkerDeath &death) {
  if (death.fate.cause == Termination::Cause::Crash &&
      !looksLikeBytecode(runner.snapshot.text().str()))
    if (auto found = llvm::expectedToOptional(
            Checker(runner.workers).check(runner.snapshot, runner.stop));
        found && llvm::any_of(*found, std::mem_fn(&Diagnostic::isError)))
      return *found;
  return {makeErrorDiagnostic("MLIR's parser or verifier " + death.fate.text)};
}

Error TraceBuilder::explainDeath(const WorkerDeath &death) {
  if (trace.input.outcome.status == StepStatus::Pending) {
    trace.input.outcome = {StepStatus::Crashed, 0,
                           explainInputDeath(runner, death), death.output};
    return Error::success();
  }
  if (!trace.input.outcome.succeeded())
    return Error::success();
  if (!knowsSteps)
    return llvm::make_error<PipelineError>(
        "building the pipeline " + death.fate.text + ". " +
            StringRef(death.output).trim().take_front(500),
        Range{0, static_cast<Offset>(runner.pipeline.text.size())});

  if (trace.latest().outcome.succeeded() && trace.ended < trace.steps.size()) {
    TracedStep &step = trace.steps[trace.ended++];
    step.outcome =
        death.fate.outcomeFor("'" + step.name.pass + "'", death.output);
    step.outcome.chunk = chunk;
  }
  if (!trace.latest().outcome.succeeded() && !trace.latest().failedText)
    onProgress();
  return Error::success();
}

} // namespace lens
