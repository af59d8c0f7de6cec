// Compares the steps and the inferred links of dump logs with a live trace.

#include "lib/Trace/SourceMap.h"
#include "server/support/Json.h"
#include "server/trace/Sources.h"
#include "server/trace/TraceInput.h"
#include "server/worker/WorkerMain.h"
#include "server/workspace/Files.h"

using namespace lens;

static const llvm::ExitOnError orExit("lens-log-check: ", 2);

/// The log's step for each live one. A pass that has no op to run on leaves no
/// dump, and gets the number of the step before.
static Expected<std::vector<size_t>> pairSteps(const Trace &live,
                                               const Trace &log) {
  std::vector<size_t> numbers = {0};
  for (const TracedStep &step : llvm::drop_begin(live.steps)) {
    size_t next = numbers.back() + 1;
    bool isNext =
        next <= log.ended && log.steps[next].name.pass == step.name.pass;
    if (!isNext && step.outcome.status != StepStatus::Unchanged)
      return createStringError("the log lacks '" + step.name.pass + "'");
    numbers.push_back(isNext ? next : numbers.back());
  }
  if (numbers.back() != log.ended)
    return createStringError("the log has a step too many: " +
                             log.steps[numbers.back() + 1].name.pass);
  return numbers;
}

/// The order of globals may differ from run to run, so this counts ops.
static bool areAlike(const TracedStep &live, const TracedStep &logged) {
  return live.ir->ops().size() == logged.ir->ops().size();
}

static Json compare(const Trace &live, const Trace &log, const Text &file) {
  Expected<std::vector<size_t>> numbers = pairSteps(live, log);
  if (!numbers)
    return {{"fault", toString(numbers.takeError())}};
  std::map<std::string, size_t> counts;
  auto count = [&](const std::string &kind, bool isRight) {
    ++counts[kind];
    counts[kind + " right"] += isRight;
  };
  // A log may lack the input, or the last result.
  auto isKnown = [&](size_t step) {
    return log.steps[(*numbers)[step]].outcome.status != StepStatus::Unknown;
  };
  for (size_t step : llvm::seq<size_t>(1, live.ended + 1)) {
    const TracedStep &exact = live.steps[step];
    const TracedStep &logged = log.steps[(*numbers)[step]];
    if (!isKnown(step) || (*numbers)[step] == (*numbers)[step - 1])
      continue;
    if ((!areAlike(exact, logged) && !logged.outcome.lacksOps) ||
        exact.outcome.status != logged.outcome.status)
      return {{"fault", formatv("step {0}, '{1}', has another result", step,
                                exact.name.pass)
                            .str()}};
    count("steps", true);
    if (exact.outcome.status != StepStatus::Changed ||
        !areAlike(live.steps[step - 1], log.steps[(*numbers)[step] - 1]))
      continue;
    for (auto [link, guess] :
         llvm::zip(exact.provenance->ops, logged.provenance->ops))
      if (link.origin <= Origin::Created)
        count(link.origin == Origin::Kept ? "kept ops" : "new ops",
              link.source == guess.source);
  }

  // Ops have the same indices only once the log has all of them.
  size_t start = 1;
  while (start < live.ended && log.steps[(*numbers)[start]].outcome.lacksOps)
    ++start;
  if (size_t last = live.ended; last > start && isKnown(last)) {
    SourceMap exact(live, file);
    SourceMap guessed(log, file);
    for (OpIndex op : llvm::seq<OpIndex>(live.latest().ir->ops().size())) {
      Root root = rootOf(exact.links().drop_front(start), {last - start, op});
      size_t first = (*numbers)[start];
      if (root.certainty == Certainty::Exact)
        count("final ops", root.op == rootOf(guessed.links().drop_front(first),
                                             {log.ended - first, op})
                                          .op);
    }
  }
  return counts;
}

int main(int argc, const char **argv) {
  ArrayRef<const char *> arguments(argv, argc);
  if (argc == 2 && StringRef(argv[1]) == "worker")
    return runWorker({});
  if (argc < 4) {
    llvm::errs() << "usage: lens-log-check FILE PIPELINE LOG...\n";
    return 2;
  }
  WorkerPool workers{Limits()};
  SnapshotPtr file = orExit(readInput(argv[1]));
  auto source = makeLiveSource(workers, file, {argv[2], PipelineSource::User});
  orExit(source->read({}, [] {}, {}));
  const Trace &live = source->trace();
  if (!live.latest().outcome.succeeded())
    orExit(createStringError("the live trace fails"));
  for (const char *path : arguments.drop_front(3)) {
    TraceInput subject = orExit(openTraceInput(path, /*hasPipeline=*/false));
    if (subject.stored.size() != 1)
      orExit(
          createStringError(Twine(path) + " is not a log of one compilation"));
    orExit(subject.stored[0].source->read({.wantsAllIR = true}, [] {}, {}));
    llvm::outs() << printJson(compare(live, subject.stored[0].source->trace(),
                                      file->text()))
                 << '\n';
  }
}
