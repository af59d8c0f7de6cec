#include "server/workspace/Tracer.h"
#include "lib/Document/Bytecode.h"
#include "server/workspace/Checker.h"

namespace lens {

PipelineChoice choosePipeline(WorkerPool &workers, const Snapshot &snapshot,
                              StringRef given, const std::stop_token &stop,
                              std::optional<size_t> runLine) {
  if (!given.trim().empty())
    return {given.str(), PipelineSource::User};
  if (!looksLikeBytecode(snapshot.text().str()))
    return findFilePipeline(snapshot.text(), runLine);
  // If it cannot be read, tracing it will say why.
  std::optional<std::string> text = llvm::expectedToOptional(
      workers.convert(PrintBytecodeJob(), snapshot.text().str(), stop));
  return findFilePipeline(Text(text.value_or("")));
}

/// `previous` is null for the input.
static void record(TracedStep &step, StepOutcome outcome, std::string text,
                   const TracedStep *previous) {
  step.outcome = std::move(outcome);
  if (!step.outcome.succeeded())
    return;
  if (step.outcome.status == StepStatus::Changed)
    step.listing = std::make_shared<const KeyedListing>(std::move(text));
  else
    step.listing = previous->listing;
  step.diff = std::make_shared<Diff>(
      previous ? *previous->listing : *step.listing, *step.listing);
  step.ops = step.listing->opCount();
}

/// Checking unit by unit finds the function that the parser dies on.
static std::vector<Diagnostic> explainInputDeath(WorkerPool &workers,
                                                 const Snapshot &snapshot,
                                                 const WorkerDeath &death,
                                                 const std::stop_token &stop) {
  if (death.isCrash() && !looksLikeBytecode(snapshot.text().str()))
    if (auto found =
            llvm::expectedToOptional(Checker(workers).check(snapshot, stop));
        found && !found->empty())
      return *found;
  return {makeErrorDiagnostic("MLIR's parser or verifier " + death.fate)};
}

Error runTrace(WorkerPool &workers, const Snapshot &snapshot,
               const PipelineChoice &pipeline, Trace &trace,
               function_ref<void()> onProgress, const std::stop_token &stop) {
  using Stage = TraceJob::Reply::Stage;
  auto onReply = [&](TraceJob::Reply reply, std::string text) {
    if (stop.stop_requested())
      return;
    if (reply.stage == Stage::Input)
      return record(trace.input, std::move(reply.outcome), std::move(text),
                    nullptr);
    if (reply.stage == Stage::Steps) {
      for (StepName &name : reply.steps)
        trace.steps.emplace_back().name = std::move(name);
    } else {
      record(trace.steps[trace.ended], std::move(reply.outcome),
             std::move(text), &trace.latest());
      ++trace.ended;
    }
    onProgress();
  };
  Error error = workers.run(TraceJob{snapshot.name, pipeline},
                            snapshot.text().str(), stop, onReply);
  if (stop.stop_requested()) {
    llvm::consumeError(std::move(error));
    return llvm::make_error<Cancelled>();
  }

  return llvm::handleErrors(
      std::move(error), [&](const WorkerDeath &death) -> Error {
        if (trace.input.outcome.status == StepStatus::Pending) {
          trace.input.outcome = {
              StepStatus::Crashed, 0,
              explainInputDeath(workers, snapshot, death, stop), death.output};
        } else if (trace.steps.empty() && trace.input.outcome.succeeded()) {
          return llvm::make_error<PipelineError>(
              "building the pipeline " + death.fate + ". " +
                  StringRef(death.output).trim().take_front(500),
              Range{0, static_cast<Offset>(pipeline.text.size())});
        } else if (trace.ended < trace.steps.size() &&
                   trace.latest().outcome.succeeded()) {
          TracedStep &step = trace.steps[trace.ended++];
          step.outcome = {
              StepStatus::Crashed,
              0,
              {makeErrorDiagnostic("'" + step.name.pass + "' " + death.fate)},
              death.output};
          onProgress();
        }
        return Error::success();
      });
}

} // namespace lens
