#include "server/trace/ToolTracer.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Log/DumpLog.h"
#include "lib/Support/Strings.h"
#include "lib/Tool/ToolMessages.h"
#include "lib/Trace/InferredSteps.h"
#include "server/pool/ToolSession.h"
#include "server/support/TemporaryFile.h"
#include <list>

namespace lens {

namespace {

/// The tool's run on one chunk.
struct ChunkRun {
  ChunkText source;
  std::string input;
  /// Starts with the input, as if that were the result of a step.
  std::shared_ptr<const DumpLog> log;
  std::vector<LoggedStep> steps;
  std::string result;
  /// How many of its steps are in the trace.
  size_t taken = 0;
};

struct LoggedRun {
  ProgramRun run;
  ReadBytes log;
};

class ToolTracer {
public:
  ToolTracer(const StepRunner &runner, Trace &trace)
      : runner(runner), session{runner.workers, runner.stop}, trace(trace) {}

  Error run(function_ref<void()> onProgress);

private:
  Error readInput(Pipeline settings);
  Error runPasses(ChunkRun &chunk, const Pipeline &pipeline);
  Error addFailedStep(ChunkRun &chunk, const Pipeline &pipeline,
                      const ProgramRun &run);
  Expected<LoggedRun> runWith(StringRef flag, const ChunkRun &chunk,
                              const Pipeline &pipeline);
  std::string findCulprit(const ChunkRun &chunk, const Pipeline &pipeline,
                          const ProgramRun &run);
  void listSteps(const Pipeline &pipeline);
  void takeNextStep();
  std::string joinChunks(function_ref<std::string(const ChunkRun &)> textOf);

  const StepRunner &runner;
  ToolSession session;
  Trace &trace;
  std::list<ChunkRun> chunks;
  /// Of all runs, one after the other.
  TemporaryFile logs;
};

} // namespace

Error ToolTracer::run(function_ref<void()> onProgress) {
  trace.kind = TraceKind::Tool;
  Expected<Pipeline> pipeline = runner.pipeline.parse();
  Error error = readInput(pipeline ? *pipeline : Pipeline());
  if (error || !trace.input.outcome.succeeded()) {
    llvm::consumeError(pipeline.takeError());
    return error;
  }
  // With a wrong pipeline, the input is still shown.
  recordInferredInput(trace.input,
                      makeStage(joinChunks(std::mem_fn(&ChunkRun::input)),
                                &runner.snapshot.listing()));
  if (!pipeline)
    return pipeline.takeError();
  for (ChunkRun &chunk : chunks)
    if (Error failure = runPasses(chunk, *pipeline))
      return failure;

  recordInferredInput(trace.input,
                      makeStage(joinChunks([](const ChunkRun &chunk) {
                                  return chunk.log->textAt(1);
                                }),
                                &runner.snapshot.listing()));
  trace.printedResult =
      std::make_shared<std::string>(joinChunks(std::mem_fn(&ChunkRun::result)));
  listSteps(*pipeline);
  onProgress();
  while (llvm::any_of(chunks,
                      [](const ChunkRun &chunk) {
                        return chunk.taken < chunk.steps.size();
                      }) &&
         trace.latest().outcome.succeeded()) {
    if (runner.stop.stop_requested())
      return llvm::make_error<Cancelled>();
    takeNextStep();
    onProgress();
  }
  return Error::success();
}

Error ToolTracer::readInput(Pipeline settings) {
  const Text &file = runner.snapshot.text();
  settings.passes.clear();
  StepOutcome &outcome = trace.input.outcome;
  outcome.status = StepStatus::Changed;
  for (Range range : settings.splitsChunks && !looksLikeBytecode(file.str())
                         ? splitChunks(file)
                         : std::vector<Range>{{0, file.size()}}) {
    ChunkRun &chunk = chunks.emplace_back(ChunkText(file, range));
    Expected<ToolSession::Result> read =
        session.run(chunk.source.text, settings);
    if (!read)
      return read.takeError();
    chunk.input = std::move(read->ir);
    chunk.source.placeInFile(read->outcome.diagnostics);
    llvm::append_range(outcome.diagnostics, read->outcome.diagnostics);
    if (!read->outcome.succeeded())
      outcome.status = read->outcome.status;
  }
  return Error::success();
}

Expected<LoggedRun> ToolTracer::runWith(StringRef flag, const ChunkRun &chunk,
                                        const Pipeline &pipeline) {
  uint64_t begin = logs.size();
  logs.append("// -----// IR Dump After parsing //----- //\n");
  logs.append(StringRef(chunk.input).rtrim());
  logs.append("\n\n\n");
  LoggedRun logged;
  if (Error error = session
                        .start(chunk.source.text.str(), pipeline, flag,
                               std::bind_front(&TemporaryFile::append, &logs))
                        .moveInto(logged.run))
    return error;
  // So many dumps would only fill the memory.
  if (logged.run.fate && logs.size() - begin > maxTextSize)
    return createStringError(session.tool().name() + " " +
                             logged.run.fate->text);
  if (Error error = logs.bytesFrom(begin).moveInto(logged.log))
    return error;
  return logged;
}

/// The dumps tell only of passes that have ended, so a run that was cut short
/// is made again, unless that would take as long as a limit.
std::string ToolTracer::findCulprit(const ChunkRun &chunk,
                                    const Pipeline &pipeline,
                                    const ProgramRun &run) {
  if (run.fate && run.fate->cause != Termination::Cause::Limit)
    if (auto again = llvm::expectedToOptional(
            runWith("--mlir-print-ir-before-all", chunk, pipeline)))
      if (auto log = llvm::expectedToOptional(scanLog(again->log));
          log && log->dumps.size() > 1)
        return log->dumps.back().banner.pass;
  auto next = pipeline.passes.begin();
  for (const LoggedStep &step : chunk.steps)
    if (auto found = std::ranges::find(next, pipeline.passes.end(),
                                       step.name.pass, &PassCall::name);
        found != pipeline.passes.end())
      next = std::next(found);
  return next == pipeline.passes.end() ? session.tool().name().str()
                                       : next->name;
}

Error ToolTracer::runPasses(ChunkRun &chunk, const Pipeline &pipeline) {
  Expected<LoggedRun> logged =
      runWith("--mlir-print-ir-after-all", chunk, pipeline);
  if (!logged)
    return logged.takeError();
  ProgramRun &run = logged->run;
  if (Error error = DumpLog::read(logged->log).moveInto(chunk.log))
    return createStringError("cannot read what " + session.tool().name() +
                             " printed: " + toString(std::move(error)));
  chunk.steps = chunk.log->steps().take_front(chunk.log->ended()).drop_front();
  if (!run.hasResult() &&
      (chunk.steps.empty() || chunk.steps.back().outcome.succeeded()))
    if (Error error = addFailedStep(chunk, pipeline, run))
      return error;
  chunk.result = std::move(run.result);
  // Nothing tells which pass has printed this.
  if (!run.output.empty() && !chunk.steps.empty())
    chunk.steps.back().outcome.output +=
        "On standard output, at some time during the run:\n" + run.output;
  return Error::success();
}

/// For a run that has failed without a dump that says so.
Error ToolTracer::addFailedStep(ChunkRun &chunk, const Pipeline &pipeline,
                                const ProgramRun &run) {
  std::string lastWords =
      chunk.steps.empty()
          ? chunk.log->steps().front().outcome.output
          : std::exchange(chunk.steps.back().outcome.output, "");
  if (chunk.steps.empty() && !run.fate)
    return llvm::make_error<PipelineError>(
        session.tool().name() + " refuses it: " +
            ToolSession::causeOfFailure(run, lastWords, pipeline),
        Range{0, static_cast<Offset>(runner.pipeline.text.size())});
  std::string culprit = findCulprit(chunk, pipeline, run);
  chunk.steps.push_back(
      {{culprit},
       run.fate
           ? run.fate->outcomeFor("'" + culprit + "'", lastWords)
           : StepOutcome{.status = StepStatus::Failed, .output = lastWords}});
  return Error::success();
}

static Key keyOf(const StepName &name) {
  return llvm::hash_combine(name.pass, name.anchor);
}

/// A pass leaves no dump in a chunk that has no op for it.
static std::vector<StepName> mergeSteps(ArrayRef<StepName> known,
                                        ArrayRef<LoggedStep> more) {
  auto knownKeys = llvm::map_to_vector(known, keyOf);
  auto moreKeys = llvm::map_to_vector(
      more, [](const LoggedStep &step) { return keyOf(step.name); });
  std::vector<Match> matches = align({{knownKeys, moreKeys}});
  matches.push_back({static_cast<uint32_t>(known.size()),
                     static_cast<uint32_t>(more.size())});
  std::vector<StepName> merged;
  Match next{0, 0};
  for (Match match : matches) {
    llvm::append_range(merged,
                       known.slice(next.before, match.before - next.before));
    for (const LoggedStep &step :
         more.slice(next.after, match.after - next.after))
      merged.push_back(step.name);
    if (match.before < known.size())
      merged.push_back(known[match.before]);
    next = {match.before + 1, match.after + 1};
  }
  return merged;
}

static bool fitsAnchors(const PassCall &call, const StepName &step) {
  return llvm::all_of(call.anchors, [&](const Anchor &anchor) {
    return anchor.op == "any" || StringRef(step.anchor).contains(anchor.op);
  });
}

/// The unmet call that names `step`. One that found no op to run on has left no
/// step, so the first need not be right.
static std::optional<size_t> findOwnCall(ArrayRef<PassCall> calls,
                                         const std::vector<bool> &isMet,
                                         size_t current, const StepName &step) {
  auto misfit = [&](size_t call) {
    return std::pair(!fitsAnchors(calls[call], step), call < current);
  };
  std::optional<size_t> own;
  for (size_t call : llvm::seq(calls.size()))
    if (!isMet[call] && calls[call].name == step.pass &&
        (!own || misfit(call) < misfit(*own)))
      own = call;
  return own;
}

void ToolTracer::listSteps(const Pipeline &pipeline) {
  std::vector<StepName> names;
  for (const ChunkRun &chunk : chunks)
    names = mergeSteps(names, chunk.steps);

  // A step that no call names is a part of a registered pipeline.
  ArrayRef<PassCall> calls = pipeline.passes;
  auto indices = llvm::seq(calls.size());
  std::vector<bool> isMet(calls.size());
  size_t current = 0;
  for (StepName &name : names) {
    std::optional<size_t> own = findOwnCall(calls, isMet, current, name);
    auto unmet = llvm::find_if(indices, [&](size_t call) {
      const PassTopic *topic = findTopic(catalog().passes, calls[call].name);
      return !isMet[call] && topic && topic->isPipeline;
    });
    if (unmet != indices.end() && (!own || *unmet < *own)) {
      current = *unmet;
    } else if (own) {
      current = *own;
      name.options = calls[current].options;
    }
    if (!calls.empty()) {
      isMet[current] = true;
      name.call = current;
    }
    trace.steps.push_back({name});
  }
  bool hasFailed = llvm::any_of(chunks, [](const ChunkRun &chunk) {
    return !chunk.steps.empty() && !chunk.steps.back().outcome.succeeded();
  });
  for (size_t call = current + 1; hasFailed && call < calls.size(); ++call)
    if (!isMet[call])
      trace.steps.push_back(
          {{calls[call].name, calls[call].options, "", "", call}});
}

void ToolTracer::takeNextStep() {
  const TracedStep &previous = trace.latest();
  TracedStep &step = trace.at(++trace.ended);
  step.outcome.status = StepStatus::Unchanged;
  bool hasDumps = true;
  for (ChunkRun &chunk : chunks) {
    if (chunk.taken == chunk.steps.size() ||
        keyOf(chunk.steps[chunk.taken].name) != keyOf(step.name))
      continue;
    StepOutcome own = chunk.steps[chunk.taken++].outcome;
    hasDumps &= chunk.taken < chunk.log->ended();
    extractDiagnostics(own, &chunk.source.text);
    chunk.source.placeInFile(own.diagnostics);
    llvm::append_range(step.outcome.diagnostics, own.diagnostics);
    step.outcome.output += own.output;
    step.outcome.wasRefused |= own.wasRefused;
    if (step.outcome.succeeded() && own.status != StepStatus::Unchanged)
      step.outcome.status = own.status;
  }
  if (step.outcome.status == StepStatus::Unchanged)
    return recordInferredStep(step, nullptr, previous);
  if (hasDumps && step.outcome.status != StepStatus::Crashed)
    recordFromText(step, joinChunks([](const ChunkRun &chunk) {
                     return chunk.log->textAt(
                         std::min(chunk.taken + 1, chunk.log->ended()));
                   }),
                   previous);
}

std::string
ToolTracer::joinChunks(function_ref<std::string(const ChunkRun &)> textOf) {
  return llvm::join(llvm::map_to_vector(chunks, textOf),
                    chunkMarker.str() + "\n");
}

Error traceThroughTool(const StepRunner &runner, Trace &trace,
                       function_ref<void()> onProgress) {
  return ToolTracer(runner, trace).run(onProgress);
}

} // namespace lens
