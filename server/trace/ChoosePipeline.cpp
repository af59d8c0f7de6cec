#include "server/trace/ChoosePipeline.h"
#include "lib/Assist/ForeignDialects.h"
#include "lib/Support/Strings.h"
#include "server/trace/TraceInput.h"

namespace lens {

PipelineChoice choosePipeline(WorkerPool &workers, const Snapshot &snapshot,
                              StringRef given, const std::stop_token &stop,
                              std::optional<ArrayRef<RunLine>> runLines) {
  if (!given.trim().empty())
    return {given.str(), PipelineSource::User};
  const Text &file = snapshot.text();
  if (!looksLikeBytecode(file.str()))
    return findFilePipeline(file, runLines ? *runLines
                                           : ArrayRef(findRunLines(file, 1)));
  // If it cannot be read, tracing it will say why.
  std::optional<std::string> text = llvm::expectedToOptional(
      workers.convert(PrintBytecodeJob(), file.str(), stop));
  return findFilePipeline(Text(text.value_or("")), {});
}

Error validatePipeline(WorkerPool &workers, const PipelineChoice &pipeline,
                       const std::stop_token &stop) {
  const std::optional<OptTool> &tool = workers.toolchain.opt;
  if (!tool)
    return workers.run(ScheduleJob{pipeline}, "", stop,
                       [](const ScheduledSteps &, const std::string &) {});
  Expected<Pipeline> parsed = pipeline.parse();
  return parsed ? tool->argumentsFor(*parsed).takeError() : parsed.takeError();
}

std::string hintAbout(const PipelineChoice &pipeline,
                      const Toolchain &toolchain) {
  if (pipeline.otherTool.empty() || toolchain.opt)
    return "";
  return formatv("the RUN line names {0}, which a file may not start. To "
                 "use it, give --opt with its path",
                 pipeline.otherTool);
}

StringRef adviceOnInput(const Snapshot &snapshot, const Toolchain &toolchain) {
  if (!findStoredTraces(snapshot).empty())
    return "with a pipeline, a dump log is read as IR. Leave the pipeline out "
           "to see the log's own steps";
  if (toolchain.opt || findForeignOps(snapshot.listing()).empty())
    return "";
  return "for dialects of your own, give --opt with your tool, or "
         "--load-dialect-plugin";
}

std::shared_ptr<TraceSource> makePipelineSource(WorkerPool &workers,
                                                SnapshotPtr file,
                                                PipelineChoice pipeline,
                                                RerunCache *cache) {
  if (workers.toolchain.opt)
    return makeToolSource(workers, std::move(file), std::move(pipeline));
  return makeLiveSource(workers, std::move(file), std::move(pipeline), cache);
}

} // namespace lens
