#include "server/lsp/CopyHovers.h"
#include "lib/Support/Markdown.h"
#include "lib/Support/Strings.h"
#include "server/trace/ReadThrough.h"
#include "server/trace/Sources.h"
#include "server/trace/WhyCopied.h"

namespace lens {

constexpr size_t maxReasonsShown = 5;

/// The first RUN line that bufferizes, and does not only analyse.
static std::optional<RunLine> findBufferizingLine(const Snapshot &snapshot) {
  if (findFast(snapshot.text().str(), bufferizePass) == StringRef::npos)
    return std::nullopt;
  for (RunLine &line : findRunLines(snapshot.text(), snapshot.name))
    if (auto pipeline = llvm::expectedToOptional(line.pipeline.parse());
        pipeline && llvm::any_of(pipeline->passes, [](const PassCall &call) {
          return call.name == bufferizePass &&
                 !StringRef(call.options).contains("test-analysis-only");
        }))
      return std::move(line);
  return std::nullopt;
}

static std::string toMarkdown(const CopyExplanation &explanation) {
  std::string text;
  // Only the names come from the file.
  for (const Phrase &phrase : explanation.phrases())
    text += phrase.isCode ? markdown::code(phrase.text) : phrase.text;
  return text;
}

/// The sentences for each op of the file.
static std::map<Id, std::vector<std::string>>
explainFile(WorkerPool &workers, const SnapshotPtr &snapshot,
            const PipelineChoice &pipeline, const std::stop_token &stop) {
  std::shared_ptr<TraceSource> source =
      makeLiveSource(workers, snapshot, pipeline);
  const Trace &trace = source->trace();
  readThrough(*source, bufferizePass, stop);
  if (!trace.input().outcome.succeeded())
    return {};

  std::map<Id, std::vector<std::string>> sentences;
  SourceMap sources(trace, snapshot->text());
  const Listing &file = snapshot->listing();
  BufferCauseCache cache;
  for (size_t step : llvm::seq(trace.ended + 1)) {
    if (!hasBufferized(trace.steps[step]))
      continue;
    for (const BufferCause &cause :
         llvm::expectedToOptional(cache.get(*source, trace, step, stop))
             .value_or(ArrayRef<BufferCause>())) {
      CopyExplanation explanation = explainCause(sources, file, step, cause);
      for (OpIndex party : {cause.op, cause.write.op}) {
        Root root = rootOf(sources.links(), {step - 1, party});
        if (root.op == noId || sources.links()[0]->ops[root.op].source == noId)
          continue;
        explanation.isInferred |= root.certainty == Certainty::Inferred;
        std::vector<std::string> &ofOp =
            sentences[file.opAt(sources.links()[0]->ops[root.op].source)];
        if (std::string text = toMarkdown(explanation);
            !llvm::is_contained(ofOp, text))
          ofOp.push_back(std::move(text));
      }
    }
  }
  return sentences;
}

std::string CopyHovers::describe(const SnapshotPtr &snapshot, Id op,
                                 Deadline deadline,
                                 const std::stop_token &stop) {
  const OpSyntax &syntax = snapshot->listing().ops[op];
  StringRef written = snapshot->text()[syntax.range];
  bool mayHaveTensors = written.contains("tensor<") || written.contains('!');
  // A tool cannot run a step again.
  if (workers.toolchain.opt || syntax.kind != OpKind::Plain || !mayHaveTensors)
    return "";
  std::optional<RunLine> line = findBufferizingLine(*snapshot);
  if (!line)
    return "";

  auto work = [this, snapshot, line](auto publish,
                                     const std::stop_token &stopWork) {
    std::string title =
        formatv("**{0}**, on line {1}:", markdown::code(bufferizePass),
                snapshot->text().lineOf(line->range.begin) + 1);
    std::map<Id, std::string> hovers;
    for (auto &[each, sentences] :
         explainFile(workers, snapshot, line->pipeline, stopWork)) {
      if (size_t count = sentences.size(); count > maxReasonsShown) {
        sentences.resize(maxReasonsShown);
        sentences.push_back(
            "And " + countOf(count - maxReasonsShown, "more reason") + ".");
      }
      sentences.insert(sentences.begin(), title);
      hovers[each] = markdown::paragraphs(sentences);
    }
    publish(std::move(hovers));
  };
  uint64_t key = llvm::hash_combine(snapshot->name, snapshot->text().str());
  auto hovers = answers.get(key, work, deadline, stop);
  auto found = hovers->find(op);
  return found == hovers->end() ? "" : found->second;
}

} // namespace lens
