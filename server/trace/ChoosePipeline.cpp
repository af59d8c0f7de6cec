#include "server/trace/ChoosePipeline.h"
#include "lib/Assist/ForeignDialects.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Pipeline/Shell.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"
#include "server/pool/LoadToolchain.h"
#include "server/trace/TraceInput.h"

namespace lens {

std::string adviceOnTestCode(const Twine &missing) {
  std::string path = findStockTool();
  return formatv("{0} is only in an mlir-opt that was built with LLVM's tests. "
                 "To use that, give --opt {1}",
                 missing.str(),
                 path.empty() ? "with its path" : quoteForShell(path));
}

bool lacksTestDialect(const Toolchain &toolchain, const Snapshot &snapshot) {
  auto isTests = [](StringRef name) {
    return name.starts_with("test.") || name.starts_with("transform.test_") ||
           name.starts_with("transform.test.");
  };
  const Text &text = snapshot.text();
  if (toolchain.opt || findTopic(catalog().dialects, "test") ||
      (findFast(text.str(), "test.") == StringRef::npos &&
       findFast(text.str(), "transform.test_") == StringRef::npos))
    return false;
  const Listing &listing = snapshot.listing();
  for (Id op : llvm::seq<Id>(listing.ops.size()))
    if (isTests(listing.opName(op)))
      return true;
  Lexer lexer(text, {0, text.size()});
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next())
    if ((token.is(TokenKind::Type) || token.is(TokenKind::Attribute)) &&
        isTests(text[token.range].drop_front()))
      return true;
  return false;
}

std::string adviceOnOtherTool(StringRef tool) {
  return formatv("the RUN line names {0}, which a file may not start. To use "
                 "it, give --opt with its path",
                 tool);
}

PipelineChoice withNotes(PipelineChoice choice, const Snapshot &snapshot,
                         const Toolchain &toolchain) {
  if (!choice.otherTool.empty() && !toolchain.opt)
    choice.notes.insert(choice.notes.begin(),
                        adviceOnOtherTool(choice.otherTool));
  std::optional<Pipeline> pipeline = llvm::expectedToOptional(choice.parse());
  if (!pipeline || choice.source == PipelineSource::None)
    return choice;
  llvm::append_range(choice.notes, pipeline->notes);
  if (toolchain.opt || !choice.otherTool.empty())
    return choice;
  auto missing = llvm::find_if(pipeline->passes, [](const PassCall &call) {
    return StringRef(call.name).starts_with("test-") &&
           !findTopic(catalog().passes, call.name);
  });
  if (missing != pipeline->passes.end())
    choice.notes.push_back(
        adviceOnTestCode("the pass '" + missing->name + "'"));
  else if (lacksTestDialect(toolchain, snapshot))
    choice.notes.push_back(adviceOnTestCode("the 'test' dialect"));
  return choice;
}

PipelineChoice choosePipeline(WorkerPool &workers, const Snapshot &snapshot,
                              StringRef given, const std::stop_token &stop,
                              std::optional<ArrayRef<RunLine>> runLines) {
  if (!given.trim().empty())
    return {given.str(), PipelineSource::User};
  const Text &file = snapshot.text();
  if (!looksLikeBytecode(file.str()))
    return findFilePipeline(
        file,
        runLines ? *runLines : ArrayRef(findRunLines(file, snapshot.name)));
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
