// Traces a pipeline through the user's own tool, by reading its dumps.

#include "lib/Log/DumpLog.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/StackDump.h"
#include "lib/Tool/ToolMessages.h"
#include "lib/Trace/Chunks.h"
#include "lib/Trace/PassEffect.h"
#include "server/pool/ToolSession.h"
#include "server/support/TemporaryFile.h"
#include "server/trace/Sources.h"
#include "server/trace/ToolSteps.h"
#include <list>

namespace lens {

namespace {

/// The tool's run on one chunk.
struct ChunkRun {
  ChunkText source;
  std::string input;
  /// Null if the chunk does not parse.
  std::shared_ptr<const DumpLog> log;
  /// The log's step whose result is the input, and those after it.
  size_t inputStep = 1;
  std::vector<LoggedStep> steps;
  std::string result;
  /// How many of its steps are in the trace.
  size_t taken = 0;
  /// In the steps that are in the trace.
  bool hasFailed = false;

  /// After the steps in the trace, or before the one that has failed.
  std::string text(bool showsFailure = false) const {
    return !log ? ""
                : log->textAt(
                      std::min(inputStep + taken - (hasFailed && !showsFailure),
                               log->ended()));
  }
};

struct LoggedRun {
  ProgramRun run;
  ReadBytes log;
};

class ToolSource final : public TraceSource {
public:
  ToolSource(WorkerPool &workers, SnapshotPtr file, PipelineChoice choice)
      : file(std::move(file)), choice(std::move(choice)), workers(workers) {}

  Error read(ReadOptions, function_ref<void()> onProgress,
             const std::stop_token &stop) override;
  const Trace &trace() const override { return current; }
  std::string printedIR(size_t step) const override {
    return step + 1 == current.steps.size() ? result
                                            : TraceSource::printedIR(step);
  }
  void tryPasses(const Trace &trace, size_t step, ArrayRef<std::string> passes,
                 function_ref<void(Offer)> onOffer,
                 const std::stop_token &stop) const override;

  const SnapshotPtr file;
  const PipelineChoice choice;
  WorkerPool &workers;
  Trace current{{.hasPipeline = true}};
  /// What the tool gave in the end. Its dumps may spell aliases out.
  std::string result;
};

/// Holds the tool's dumps for as long as they are being read.
class ToolRun {
public:
  ToolRun(ToolSource &source, const std::stop_token &stop)
      : source(source), session{source.workers, stop}, trace(source.current) {}

  Error run(function_ref<void()> onProgress);

private:
  Expected<StepOutcome> readInput(Pipeline settings);
  Error runPasses(ChunkRun &chunk, const Pipeline &pipeline);
  Error addFailedStep(ChunkRun &chunk, const Pipeline &pipeline,
                      const ProgramRun &run);
  Expected<LoggedRun> runWithDumps(const ChunkRun &chunk,
                                   const Pipeline &pipeline);
  std::string findNextPass(const ChunkRun &chunk, const Pipeline &pipeline);
  Error checkForDumps(Pipeline pipeline);
  void listSteps(const Pipeline &pipeline);
  void takeNextStep(const Pipeline &pipeline);
  std::string joinChunks(function_ref<std::string(const ChunkRun &)> textOf);

  ToolSource &source;
  ToolSession session;
  Trace &trace;
  std::list<ChunkRun> chunks;
  /// Of all runs, one after the other.
  TemporaryFile logs;
};

} // namespace

Error ToolRun::run(function_ref<void()> onProgress) {
  Expected<Pipeline> pipeline = source.choice.parse();
  Expected<StepOutcome> input = readInput(pipeline ? *pipeline : Pipeline());
  if (!input || !input->succeeded()) {
    llvm::consumeError(pipeline.takeError());
    if (input)
      trace.append({.outcome = std::move(*input)});
    return input.takeError();
  }
  // With a wrong pipeline, the input is still shown.
  const Listing &written = source.file->listing();
  trace.setUnobservedInput(*input, joinChunks(std::mem_fn(&ChunkRun::input)),
                           written);
  if (!pipeline)
    return pipeline.takeError();
  for (ChunkRun &chunk : chunks)
    if (!chunk.hasFailed)
      if (Error failure = runPasses(chunk, *pipeline))
        return failure;

  if (Error error = checkForDumps(*pipeline))
    return error;
  auto firstDump = [](const ChunkRun &chunk) { return chunk.text(); };
  trace.setUnobservedInput(*input, joinChunks(firstDump), written);
  source.result = joinChunks(std::mem_fn(&ChunkRun::result));
  listSteps(*pipeline);
  onProgress();
  while (trace.canGoOn()) {
    if (session.stop.stop_requested())
      return llvm::make_error<Cancelled>();
    takeNextStep(*pipeline);
    onProgress();
  }
  return Error::success();
}

Expected<StepOutcome> ToolRun::readInput(Pipeline settings) {
  const Text &file = source.file->text();
  settings.passes.clear();
  StepOutcome outcome{StepStatus::Changed};
  StepStatus last = StepStatus::Failed;
  for (Range range : settings.chunksOf(file)) {
    ChunkRun &chunk = chunks.emplace_back(ChunkText(file, range));
    Expected<ToolSession::Result> read =
        session.run(chunk.source.text, settings);
    if (!read)
      return read.takeError();
    chunk.input = std::move(read->ir);
    chunk.source.placeInFile(read->outcome.diagnostics);
    llvm::append_range(outcome.diagnostics, read->outcome.diagnostics);
    chunk.hasFailed = !read->outcome.succeeded();
    if (chunk.hasFailed)
      outcome.failedChunks.push_back(chunks.size() - 1);
    last = read->outcome.status;
  }
  if (outcome.failedChunks.size() == chunks.size())
    outcome.status = last;
  markAnnounced(settings, file, outcome);
  return outcome;
}

/// A tool prints the external resources of its input again, such as a
/// reproducer, but its dumps lack them. They come last.
static std::string withoutExternalResources(StringRef ir) {
  auto [kept, resources] = ir.rsplit("\n  external_resources: {\n");
  if (resources.empty() || kept.consume_back("{-#"))
    return kept.rtrim().str();
  return kept.rtrim(',').str() + "\n#-}";
}

Expected<LoggedRun> ToolRun::runWithDumps(const ChunkRun &chunk,
                                          const Pipeline &pipeline) {
  uint64_t begin = logs.size();
  logs.append("// -----// IR Dump After parsing //----- //\n");
  logs.append(withoutExternalResources(chunk.input));
  logs.append("\n\n\n");
  LoggedRun logged;
  if (Error error = session
                        .start(chunk.source.text.str(), pipeline,
                               std::bind_front(&TemporaryFile::append, &logs))
                        .moveInto(logged.run))
    return error;
  // So many dumps would only fill the memory.
  if (logged.run.termination && logs.size() - begin > maxTextSize)
    return createStringError(session.tool().name() + " " +
                             logged.run.termination->text);
  if (Error error = logs.bytesFrom(begin).moveInto(logged.log))
    return error;
  return logged;
}

/// The pass after those that have left dumps.
std::string ToolRun::findNextPass(const ChunkRun &chunk,
                                  const Pipeline &pipeline) {
  auto next = pipeline.passes.begin();
  for (const LoggedStep &step : chunk.steps)
    if (auto found = std::ranges::find(next, pipeline.passes.end(),
                                       step.name.pass, &PassCall::name);
        found != pipeline.passes.end())
      next = std::next(found);
  return next == pipeline.passes.end() ? session.tool().name().str()
                                       : next->name;
}

Error ToolRun::runPasses(ChunkRun &chunk, const Pipeline &pipeline) {
  Expected<LoggedRun> logged = runWithDumps(chunk, pipeline);
  if (!logged)
    return logged.takeError();
  ProgramRun &run = logged->run;
  if (Error error = DumpLog::read(logged->log).moveInto(chunk.log))
    return createStringError("cannot read what " + session.tool().name() +
                             " printed: " + toString(std::move(error)));
  ArrayRef<LoggedStep> ended =
      chunk.log->steps().take_front(chunk.log->ended() + 1);
  // A tool that runs passes unasked has also run them on what we took for the
  // input.
  if (ended.size() > 2 && ended[2].name.pass == unloggedPass)
    chunk.inputStep = 2;
  chunk.steps = ended.drop_front(chunk.inputStep + 1);
  if (!run.hasResult() &&
      (chunk.steps.empty() ||
       chunk.steps.back().outcome.status != StepStatus::Failed))
    if (Error error = addFailedStep(chunk, pipeline, run))
      return error;
  chunk.result = std::move(run.result);
  // Nothing tells which pass has printed this.
  if (!run.output.empty() && !chunk.steps.empty())
    chunk.steps.back().outcome.output +=
        "On standard output, at some time during the run:\n" + run.output;
  return Error::success();
}

/// No pass leaves a dump if none finds an op to run on. So a tool that has
/// printed none is tried with a pass that runs on any module.
Error ToolRun::checkForDumps(Pipeline pipeline) {
  if (pipeline.passes.empty() ||
      llvm::any_of(chunks,
                   [](const ChunkRun &chunk) { return !chunk.steps.empty(); }))
    return Error::success();
  pipeline.passes = {PassCall{.name = "cse"}};
  Expected<LoggedRun> logged = runWithDumps(
      *std::ranges::find(chunks, false, &ChunkRun::hasFailed), pipeline);
  if (!logged)
    return logged.takeError();
  bool hasChanged = llvm::any_of(chunks, [](const ChunkRun &chunk) {
    return chunk.result != chunk.input;
  });
  if (!hasChanged && (!logged->run.hasResult() ||
                      StringRef(logged->run.errors).contains("IR Dump")))
    return Error::success();
  return createStringError(
      session.tool().name() +
      " printed no dumps on its standard error, so its steps are not known. A "
      "script around a tool must pass --mlir-print-ir-after-all on, and must "
      "not redirect that stream");
}

/// For a run that has failed without a dump that says so.
Error ToolRun::addFailedStep(ChunkRun &chunk, const Pipeline &pipeline,
                             const ProgramRun &run) {
  std::string lastWords =
      chunk.steps.empty()
          ? chunk.log->steps()[1].outcome.output
          : std::exchange(chunk.steps.back().outcome.output, "");
  if (chunk.steps.empty() && !run.termination)
    return llvm::make_error<PipelineError>(
        session.tool().name() + " refuses it: " +
            ToolSession::causeOfFailure(run, lastWords, pipeline),
        Range{0, static_cast<Offset>(source.choice.text.size())});
  if (chunk.steps.empty() || !chunk.steps.back().outcome.lacksResult)
    chunk.steps.push_back({{findNextPass(chunk, pipeline)}});
  LoggedStep &step = chunk.steps.back();
  step.outcome =
      run.termination
          ? run.termination->outcomeFor("'" + step.name.pass + "'", lastWords)
          : StepOutcome{.status = StepStatus::Failed, .output = lastWords};
  step.outcome.lacksResult = true;
  // A script around the tool may hide the signal, but not the dump.
  Crash crash{.wasStopped = step.outcome.limit != ExceededLimit::None,
              .stack = extractStackDump(step.outcome.output)};
  if (step.outcome.status == StepStatus::Crashed || !crash.stack.empty())
    step.outcome.crashes = {std::move(crash)};
  return Error::success();
}

void ToolRun::listSteps(const Pipeline &pipeline) {
  std::vector<StepName> names;
  for (const ChunkRun &chunk : chunks)
    names = mergeSteps(names, chunk.steps);
  bool hasFailed = llvm::all_of(chunks, [](const ChunkRun &chunk) {
    return chunk.hasFailed ||
           (!chunk.steps.empty() && !chunk.steps.back().outcome.succeeded());
  });
  trace.announce(matchCalls(std::move(names), pipeline.passes, hasFailed));
}

void ToolRun::takeNextStep(const Pipeline &pipeline) {
  StepRecord step{trace.steps[trace.next()].name, {StepStatus::Unchanged}};
  bool hasDumps = true;
  StepStatus failure = StepStatus::Failed;
  ExceededLimit limit = ExceededLimit::None;
  for (auto [index, chunk] : llvm::enumerate(chunks)) {
    if (chunk.taken == chunk.steps.size() ||
        keyOf(chunk.steps[chunk.taken].name) != keyOf(step.name))
      continue;
    StepOutcome own = chunk.steps[chunk.taken++].outcome;
    hasDumps &= !own.lacksResult;
    extractDiagnostics(own, &chunk.source.text);
    chunk.source.placeInFile(own.diagnostics);
    llvm::append_range(step.outcome.diagnostics, own.diagnostics);
    step.outcome.output += own.output;
    for (Crash &crash : own.crashes) {
      if (chunks.size() > 1)
        crash.chunk = index;
      step.outcome.crashes.push_back(std::move(crash));
    }
    step.outcome.wasRefused |= own.wasRefused;
    step.outcome.isPartlyKnown |= own.isPartlyKnown;
    if (hasDumps && chunks.size() == 1)
      step.inner = chunk.log->innerStepsOf(chunk.inputStep + chunk.taken,
                                           /*withIR=*/true);
    if (!own.succeeded()) {
      chunk.hasFailed = true;
      chunk.steps.resize(chunk.taken);
      step.outcome.failedChunks.push_back(index);
      failure = own.status;
      limit = own.limit;
    } else if (own.status == StepStatus::Changed ||
               step.outcome.status == StepStatus::Unchanged) {
      step.outcome.status = own.status;
    }
  }
  bool haveAllFailed = llvm::all_of(chunks, std::mem_fn(&ChunkRun::hasFailed));
  if (haveAllFailed) {
    step.outcome.status = failure;
    step.outcome.limit = limit;
  }
  if ((hasDumps || (!haveAllFailed && !step.outcome.failedChunks.empty())) &&
      step.outcome.status != StepStatus::Unchanged)
    step.ir = joinChunks(
        [&](const ChunkRun &chunk) { return chunk.text(haveAllFailed); });
  markAnnounced(pipeline, source.file->text(), step.outcome);
  trace.append(std::move(step));
}

std::string
ToolRun::joinChunks(function_ref<std::string(const ChunkRun &)> textOf) {
  return llvm::join(llvm::map_to_vector(chunks, textOf),
                    chunkMarker.str() + "\n");
}

Error ToolSource::read(ReadOptions, function_ref<void()> onProgress,
                       const std::stop_token &stop) {
  return ToolRun(*this, stop).run(onProgress);
}

/// Nothing if the pass fails, or changes nothing.
static std::optional<PassEffect> tryInTool(const ToolSession &session,
                                           const std::list<Listing> &chunks,
                                           Pipeline pipeline) {
  pipeline.isConfined = true;
  std::optional<PassEffect> effect;
  for (const Listing &chunk : chunks) {
    std::optional<std::string> after =
        llvm::expectedToOptional(session.print(chunk.text, pipeline));
    if (!after)
      return std::nullopt;
    addEffect(chunk, std::move(*after), effect);
  }
  return effect;
}

void ToolSource::tryPasses(const Trace &trace, size_t step,
                           ArrayRef<std::string> passes,
                           function_ref<void(Offer)> onOffer,
                           const std::stop_token &stop) const {
  Pipeline pipeline =
      llvm::expectedToOptional(choice.parse()).value_or(Pipeline());
  pipeline.passes.clear();
  ToolSession session{workers, stop};
  // A dump may differ from what the tool prints of it.
  const Listing &ir = *trace.steps[step].listing();
  std::list<Listing> chunks;
  for (const Chunk &chunk : ir.chunks) {
    std::optional<std::string> printed = llvm::expectedToOptional(
        session.print(ChunkText(ir.text, chunk.range).text, pipeline));
    if (!printed)
      return;
    chunks.emplace_back(std::move(*printed));
  }
  for (const std::string &pass : passes) {
    pipeline.passes = llvm::cantFail(parsePipeline(pass)).passes;
    if (std::optional<PassEffect> effect = tryInTool(session, chunks, pipeline))
      onOffer({pass, std::move(*effect)});
  }
}

std::shared_ptr<TraceSource>
makeToolSource(WorkerPool &workers, SnapshotPtr file, PipelineChoice pipeline) {
  return std::make_shared<ToolSource>(workers, std::move(file),
                                      std::move(pipeline));
}

} // namespace lens
