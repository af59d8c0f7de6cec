#include "server/lit/WriteChecks.h"
#include "lib/Checks/CheckEdits.h"
#include "lib/Syntax/Functions.h"
#include "lib/Trace/SourceMap.h"
#include "server/lit/CheckMessages.h"
#include "server/trace/Sources.h"

namespace lens {

Id functionForChecks(const Snapshot &file, Offset cursor) {
  std::vector<FileCheckCommand> commands =
      findFileCheckCommands(file.text(), file.name);
  if (commands.empty())
    return noId;
  const Listing &listing = file.listing();
  auto hasName = [&](Id op) {
    return op != noId && listing.ops[op].kind == OpKind::Function &&
           !listing.symbolOf(op).empty();
  };
  if (Id function = listing.functionAt(cursor); hasName(function))
    return function;

  // Its checks stand right above or below it.
  auto functions = llvm::to_vector(
      llvm::make_filter_range(llvm::seq<Id>(listing.ops.size()), hasName));
  size_t next =
      llvm::partition_point(
          functions,
          [&](Id op) { return listing.ops[op].range.begin < cursor; }) -
      functions.begin();
  unsigned line = file.text().lineOf(cursor);
  for (Id function : ArrayRef(functions).take_front(next + 1).take_back(2))
    for (const FileCheckCommand &command : commands)
      if (llvm::any_of(
              checksOfFunction(listing, function,
                               findCheckLines(file.text(), command)),
              [&](const CheckLine &check) { return check.line == line; }))
        return function;
  return noId;
}

std::vector<CheckOffer> offerChecks(const Snapshot &file, Id function) {
  std::vector<FileCheckCommand> commands =
      findFileCheckCommands(file.text(), file.name);
  std::vector<CheckOffer> offers;
  for (const FileCheckCommand &command : commands) {
    std::vector<CheckLine> own = checksOfFunction(
        file.listing(), function, findCheckLines(file.text(), command));
    // Other commands would read the lines too, unless the prefix is its own.
    auto prefix = llvm::find_if(command.prefixes, [&](const std::string &each) {
      return llvm::count_if(commands, [&](const FileCheckCommand &other) {
               return llvm::is_contained(other.prefixes, each);
             }) == 1;
    });
    CheckOffer offer{
        own.empty()
            ? (prefix == command.prefixes.end() ? command.prefixes[0] : *prefix)
            : own.back().prefix.str(),
        !own.empty()};
    if (llvm::none_of(offers, [&](const CheckOffer &other) {
          return other.prefix == offer.prefix;
        }))
      offers.push_back(std::move(offer));
  }
  return offers;
}

namespace {

struct Reader {
  const LineResult *line = nullptr;
  const CheckRun *run = nullptr;
};

} // namespace

/// The first FileCheck command that reads `prefix`.
static Expected<Reader> findReader(const TestResult &result, StringRef prefix) {
  for (const LineResult &line : result)
    for (const CheckRun &run : line.checkRuns)
      if (llvm::is_contained(run.command.prefixes, prefix))
        return Reader{&line, &run};
  auto notRun =
      std::ranges::find(result, TestVerdict::NotRun, &LineResult::verdict);
  return createStringError(
      "the RUN line cannot be run here" +
      (notRun == result.end() ? "" : ": " + notRun->reason));
}

/// The function of that name in the same chunk, or else in any.
static Id findPrinted(const Listing &output, const Listing &file, Id function) {
  Id chunk = file.chunkAt(file.ops[function].range.begin);
  Chunk part{.endOp = static_cast<Id>(output.ops.size())};
  if (output.chunks.size() == file.chunks.size())
    part = output.chunks[chunk];
  Id found = noId;
  for (Id op : llvm::seq(part.firstOp, part.endOp)) {
    if (output.symbolOf(op) != file.symbolOf(function))
      continue;
    if (symbolsAround(output, op) == symbolsAround(file, function))
      return op;
    found = std::min(found, op);
  }
  return found;
}

/// Traces the RUN line, to see which of the file's ops each printed one stems
/// from.
static void findSources(WorkerPool &workers, const Snapshot &file, Id function,
                        Range runLine, PrintedFunction &printed,
                        const std::stop_token &stop) {
  const Listing &written = file.listing();
  printed.sources.assign(printed.output.ops[printed.op].nestedEnd - printed.op,
                         noId);
  printed.sources.front() = function;
  PipelineChoice choice{.source = PipelineSource::RunLine};
  for (const RunLine &line : findRunLines(file.text(), file.name))
    if (line.range == runLine)
      choice = line.pipeline;
  if (std::optional<Pipeline> pipeline =
          llvm::expectedToOptional(choice.parse()))
    for (auto [index, chunk] : llvm::enumerate(pipeline->chunksOf(file.text())))
      if (chunk.contains(written.ops[function].range.begin))
        choice.chunk = index;

  std::shared_ptr<TraceSource> source = makePipelineSource(
      workers, std::make_shared<Snapshot>(file.name, file.shareText()), choice);
  const Trace &trace = source->trace();
  if (llvm::errorToBool(source->read({}, [] {}, stop)) || !trace.latest().ir)
    return;
  const Listing &traced = *trace.latest().listing();
  Id first = findPrinted(traced, written, function);
  if (first == noId ||
      traced.ops[first].nestedEnd - first != printed.sources.size())
    return;
  SourceMap map(trace, file.text());
  for (OpIndex index : llvm::seq(trace.latest().ir->ops().size())) {
    OpAt op{trace.ended, index};
    Id place = opAtLineNumber(traced, map.printedLineOf(op));
    if (std::optional<unsigned> line = map.sourceLineOf(op);
        line && first < place && place < traced.ops[first].nestedEnd)
      printed.sources[place - first] = opAtLineNumber(written, *line - 1);
  }
}

/// How many checks fail after the edits. Fails if one of the new ones does.
static Expected<size_t> countFailures(LiveTest &test, const Snapshot &file,
                                      ArrayRef<TextEdit> edits,
                                      StringRef prefix,
                                      const std::stop_token &stop) {
  Snapshot edited(file.name,
                  std::make_shared<Text>(applyEdits(file.text().str(), edits)));
  Expected<TestResult> result = test.runNow(edited, stop);
  if (!result)
    return result.takeError();
  Expected<Reader> reader = findReader(*result, prefix);
  if (!reader)
    return reader.takeError();
  std::vector<Diagnostic> failures =
      findFailedChecks(edited.text(), *reader->run);
  for (const Diagnostic &failure : failures) {
    unsigned line = edited.text().lineOf(failure.range->begin);
    int64_t shift = 0;
    for (const TextEdit &edit : edits) {
      auto begin = static_cast<Offset>(edit.range.begin + shift);
      if (Range{begin, static_cast<Offset>(begin + edit.replacement.size())}
              .contains(failure.range->begin))
        return createStringError(
            formatv("nothing was written, since '{0}' would fail among the "
                    "file's other checks: {1}",
                    quoteLine(edited.text(), line), failure.message));
      shift += std::ssize(edit.replacement) - edit.range.size();
    }
  }
  return failures.size();
}

Expected<std::vector<TextEdit>> writeChecks(WorkerPool &workers, LiveTest &test,
                                            const Snapshot &file, Id function,
                                            StringRef prefix,
                                            const std::stop_token &stop) {
  Expected<TestResult> result = test.runNow(file, stop);
  if (!result)
    return result.takeError();
  Expected<Reader> reader = findReader(*result, prefix);
  if (!reader)
    return reader.takeError();
  Listing output(reader->run->input);
  PrintedFunction printed{output, findPrinted(output, file.listing(), function),
                          file.listing()};
  if (printed.op == noId)
    return createStringError("the RUN line's output has no @" +
                             file.listing().symbolOf(function) +
                             (reader->line->errors.empty()
                                  ? ""
                                  : ". It fails on " + reader->line->reason));
  findSources(workers, file, function, reader->line->range, printed, stop);

  // The checks of aliases may get in the way of others.
  std::vector<CheckLine> checks =
      findCheckLines(file.text(), reader->run->command);
  std::vector<TextEdit> exact =
      writeChecks(printed, function, checks, prefix, /*capturesAliases=*/true);
  std::optional<size_t> failures =
      llvm::expectedToOptional(countFailures(test, file, exact, prefix, stop));
  if (failures == 0)
    return exact;
  std::vector<TextEdit> loose =
      writeChecks(printed, function, checks, prefix, /*capturesAliases=*/false);
  Expected<size_t> looseFailures =
      countFailures(test, file, loose, prefix, stop);
  if (!failures && !looseFailures)
    return looseFailures.takeError();
  std::optional<size_t> others =
      llvm::expectedToOptional(std::move(looseFailures));
  return others && (!failures || *others < *failures) ? loose : exact;
}

} // namespace lens
