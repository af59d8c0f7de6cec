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
    CheckOffer offer{prefix == command.prefixes.end() ? command.prefixes[0]
                                                      : *prefix};
    auto isOffered = [&](const CheckLine &check) {
      return check.prefix == offer.prefix;
    };
    if (own.size() > 1 && llvm::none_of(own, isOffered))
      offer.prefix = own.back().prefix;
    offer.hasChecks = llvm::any_of(own, isOffered);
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
    if (output.symbolOf(op) != file.symbolOf(function) ||
        output.ops[op].kind == OpKind::Container)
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

/// Whether `offset`, in the text after the edits, is in what they have
/// inserted.
static bool isInserted(Offset offset, ArrayRef<TextEdit> edits) {
  int64_t shift = 0;
  for (const TextEdit &edit : edits) {
    int64_t begin = edit.range.begin + shift;
    if (begin <= offset && offset < begin + std::ssize(edit.replacement))
      return true;
    shift += std::ssize(edit.replacement) - edit.range.size();
  }
  return false;
}

/// Fails if a new check fails after the edits, or anything that held `before`.
static Error tryEdits(LiveTest &test, const Snapshot &file,
                      const TestResult &before, ArrayRef<TextEdit> edits,
                      const std::stop_token &stop) {
  Snapshot edited(file.name,
                  std::make_shared<Text>(applyEdits(file.text().str(), edits)));
  Expected<TestResult> after = test.runNow(edited, stop);
  if (!after)
    return after.takeError();
  if (after->size() != before.size())
    return createStringError("nothing was written, since lit would take some "
                             "of the output for its own");

  auto quote = [](const Text &text, const Diagnostic &error) {
    return quoteLine(text, text.lineOf(error.range->begin));
  };
  for (const auto &[old, now] : llvm::zip_equal(before, *after)) {
    llvm::StringSet<> held;
    for (const CheckRun &run : old.checkRuns)
      for (const CheckResult &result : run.results)
        if (result.kind == CheckResult::Kind::Matched && result.checkLine)
          held.insert(quoteLine(file.text(), *result.checkLine));
    for (const Diagnostic &failure : old.failedChecks)
      held.erase(quote(file.text(), failure));

    std::string cause;
    if (now.verdict == TestVerdict::Fails &&
        (old.verdict == TestVerdict::Passes ||
         now.errors.size() > old.errors.size()))
      cause = now.reason;
    for (const Diagnostic &failure : llvm::reverse(now.failedChecks))
      if (std::string line = quote(edited.text(), failure);
          held.contains(line) || isInserted(failure.range->begin, edits))
        cause = line + "\n" + failure.message;
    if (!cause.empty())
      return createStringError(formatv("nothing was written, since the RUN "
                                       "line on line {0} would then fail: {1}",
                                       file.text().lineOf(old.range.begin) + 1,
                                       cause));
  }
  return Error::success();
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

  const CheckRun &run = *reader->run;
  std::vector<CheckLine> checks = findCheckLines(file.text(), run.command);
  std::vector<CheckLine> own = checksAbout(
      printed, checksOfFunction(file.listing(), function, checks), run.results);
  CheckRequest request{printed, run.command, checks, own, prefix};
  std::vector<TextEdit> edits = writeChecks(request);
  if (!llvm::errorToBool(tryEdits(test, file, *result, edits, stop)))
    return edits;
  // The checks of aliases may have got in the way of others.
  request.capturesAliases = false;
  edits = writeChecks(request);
  if (Error error = tryEdits(test, file, *result, edits, stop))
    return error;
  return edits;
}

} // namespace lens
