#include "server/trace/Tracer.h"
#include "lib/Assist/ForeignDialects.h"
#include "lib/Support/Strings.h"
#include "server/trace/ToolTracer.h"
#include "server/trace/TraceBuilder.h"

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

std::string hintAbout(const PipelineChoice &pipeline,
                      const Toolchain &toolchain) {
  if (pipeline.otherTool.empty() || toolchain.opt)
    return "";
  return formatv("the RUN line names {0}, which a file may not start. To "
                 "use it, give --opt with its path",
                 pipeline.otherTool);
}

Error runTrace(WorkerPool &workers, const Snapshot &snapshot,
               const PipelineChoice &pipeline, Trace &trace,
               function_ref<void()> onProgress, const std::stop_token &stop,
               TraceOptions options) {
  if (workers.toolchain.opt)
    return traceThroughTool({workers, snapshot, pipeline, stop}, trace,
                            onProgress);
  return TraceBuilder({workers, snapshot, pipeline, stop}, trace, onProgress)
      .runFromStart({.recordsDeclined = options.recordsDeclined});
}

StringRef adviceOnInput(const Trace &trace, const Snapshot &snapshot) {
  if (trace.kind != TraceKind::Live ||
      findForeignOps(snapshot.listing()).empty())
    return "";
  return "for dialects of your own, give --opt with your tool, or "
         "--load-dialect-plugin";
}

/// The product of the job's one reply of that kind.
static Expected<StepProduct> fetch(const StepRunner &runner, const Trace &trace,
                                   const TraceJob &job,
                                   TraceJob::Reply::Kind kind) {
  std::optional<StepProduct> found;
  Error error = runner.resume(
      job, trace, [&](const TraceJob::Reply &reply, StepProduct product) {
        if (reply.kind == kind)
          found = std::move(product);
      });
  if (error && !found)
    return error;
  llvm::consumeError(std::move(error));
  if (!found)
    return createStringError("an earlier step has failed on its second run");
  return std::move(*found);
}

Expected<Provenance> replayStep(WorkerPool &workers, const Snapshot &snapshot,
                                const PipelineChoice &pipeline,
                                const Trace &trace, size_t step,
                                const std::stop_token &stop) {
  Expected<StepProduct> product =
      fetch({workers, snapshot, pipeline, stop}, trace,
            {.firstStep = step, .endStep = step + 1, .recordsDeclined = true},
            TraceJob::Reply::Kind::Step);
  if (!product)
    return product.takeError();
  return std::move(product->provenance);
}

Error replaySteps(const StepRunner &runner, const Trace &trace, size_t first,
                  size_t end, function_ref<void(size_t, Provenance)> onStep) {
  return runner.resume(
      {.firstStep = first, .endStep = end, .recordsDeclined = true}, trace,
      [&](const TraceJob::Reply &reply, StepProduct product) {
        if (reply.kind == TraceJob::Reply::Kind::Step)
          onStep(first++, std::move(product.provenance));
      });
}

Expected<std::string> makeReproducer(WorkerPool &workers,
                                     const Snapshot &snapshot,
                                     const PipelineChoice &pipeline,
                                     const Trace &trace, size_t step,
                                     const std::stop_token &stop) {
  if (trace.kind != TraceKind::Live)
    return createStringError("the step has run in another program");
  const StepOutcome &outcome = trace.steps[step].outcome;
  Expected<StepProduct> product =
      fetch({workers, snapshot, pipeline, stop}, trace,
            {.firstStep = step,
             .endStep = step,
             .reproducedChunk = outcome.succeeded() ? 0 : outcome.chunk},
            TraceJob::Reply::Kind::Text);
  if (!product)
    return product.takeError();
  return std::move(product->text);
}

} // namespace lens
