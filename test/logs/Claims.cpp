// Checks that all that the trace of a log states is true of the live trace.

#include "lib/Trace/OpHistory.h"
#include "server/pool/WorkerPool.h"
#include "server/support/Json.h"
#include "server/trace/TraceInput.h"
#include "server/worker/WorkerMain.h"
#include "server/workspace/Files.h"

using namespace lens;

static const llvm::ExitOnError orExit("lens-log-claims: ", 2);

static int64_t growthOf(const Trace &trace, size_t step) {
  return static_cast<int64_t>(trace.steps[step].counts.ops) -
         static_cast<int64_t>(trace.steps[step - 1].counts.ops);
}

/// The order of globals differs from run to run, and so do their numbers.
static std::vector<StringRef> opNamesOf(const TracedStep &step) {
  const Listing &listing = *step.listing();
  std::vector<StringRef> names;
  for (Id op : llvm::seq<Id>(listing.ops.size()))
    if (listing.ops[op].kind != OpKind::Declaration)
      names.push_back(listing.opName(op).rsplit('.').second);
  llvm::sort(names);
  return names;
}

static bool hasInner(const TracedStep &step, StringRef pass) {
  return step.inner &&
         llvm::any_of(step.inner->steps, [&](const TracedStep &inner) {
           return inner.name.pass == pass;
         });
}

namespace {

class Judge {
public:
  Judge(const Trace &live, const Trace &log) : live(live), log(log) {}

  Json run() {
    if (!align(1, 1))
      return {{"fault", fault}};
    countMakers();
    return tally;
  }

private:
  /// Before its first dump of the module, and after its last, a log may have
  /// only some of the functions.
  bool hasWholeModule(size_t step) const {
    auto isOnModule = [](const TracedStep &other) {
      return other.name.anchor.empty();
    };
    ArrayRef<TracedStep> steps = log.steps;
    return llvm::any_of(steps.slice(1, step), isOnModule) &&
           llvm::any_of(steps.drop_front(step + 1), isOnModule);
  }

  /// Empty if the log's step says nothing that is false of the live one.
  StringRef findFalseClaim(size_t liveStep, size_t logStep) const {
    const TracedStep &exact = live.steps[liveStep];
    const TracedStep &logged = log.steps[logStep];
    if (logged.outcome.status != StepStatus::Unknown &&
        logged.outcome.status != exact.outcome.status)
      return "status";
    if (logged.outcome.isPartlyKnown)
      return "";
    if (growthOf(live, liveStep) != growthOf(log, logStep))
      return "count of ops";
    if (hasWholeModule(logStep) && opNamesOf(exact) != opNamesOf(logged))
      return "result";
    return "";
  }

  /// A log with one side of each pass may list inner passes beside their
  /// parent.
  bool mayBeInner(size_t liveStep, size_t logStep) const {
    const TracedStep &logged = log.steps[logStep];
    return llvm::any_of(std::array{liveStep - 1, liveStep}, [&](size_t parent) {
      if (parent > live.ended || live.steps[parent].name.pass == "inline")
        return false;
      // The parent is listed again for a function on which it has run more.
      return hasInner(live.steps[parent], logged.name.pass) ||
             (live.steps[parent].inner &&
              logged.outcome.status == StepStatus::Unknown &&
              live.steps[parent].name.pass == logged.name.pass);
    });
  }

  /// It may also list a pass inside the next, if it says that it is unsure of
  /// that.
  bool mayBeInsideNext(size_t liveStep, size_t logStep) const {
    return logStep <= log.ended && log.steps[logStep].outcome.isPartlyKnown &&
           hasInner(log.steps[logStep], live.steps[liveStep].name.pass);
  }

  /// Pairs the steps from these on. One that has changed nothing may be missing
  /// from the log.
  bool align(size_t liveStep, size_t logStep) {
    bool hasLive = liveStep <= live.ended;
    bool hasLog = logStep <= log.ended;
    if (!hasLive && !hasLog)
      return true;
    if (!tried.insert({liveStep, logStep}).second)
      return false;
    StringRef claim = "name";
    if (hasLive && hasLog &&
        live.steps[liveStep].name.pass == log.steps[logStep].name.pass)
      claim = findFalseClaim(liveStep, logStep);
    if (claim.empty() && align(liveStep + 1, logStep + 1)) {
      count(liveStep, logStep);
      return true;
    }
    if (!claim.empty() && logStep > faultAt) {
      faultAt = logStep;
      fault = formatv("step {0} of the log has a false {1} for live step {2}",
                      logStep, claim, liveStep);
    }
    return (hasLive &&
            (live.steps[liveStep].outcome.status == StepStatus::Unchanged ||
             mayBeInsideNext(liveStep, logStep)) &&
            align(liveStep + 1, logStep)) ||
           (hasLog && mayBeInner(liveStep, logStep) &&
            align(liveStep, logStep + 1));
  }

  void count(size_t liveStep, size_t logStep) {
    const TracedStep &logged = log.steps[logStep];
    liveStepOf[logStep] = liveStep;
    ++tally["steps"];
    tally["unknown status"] += logged.outcome.status == StepStatus::Unknown;
    tally["unknown counts"] += logged.outcome.isPartlyKnown;
    if (logged.outcome.isPartlyKnown ||
        logged.outcome.status != StepStatus::Changed)
      return;
    ++tally["diffs"];
    tally["diffs right"] +=
        logged.counts.changes == live.steps[liveStep].counts.changes;
  }

  void countMakers() {
    size_t ops = live.latest().ir->ops().size();
    if (log.latest().outcome.isPartlyKnown ||
        log.latest().ir->ops().size() != ops)
      return;
    Text file("");
    SourceMap exact(live, file);
    SourceMap inferred(log, file);
    for (OpIndex op : llvm::seq<OpIndex>(ops)) {
      Maker maker = findMaker(inferred, {log.ended, op});
      if (maker.certainty == Certainty::Lost ||
          !liveStepOf.contains(maker.step))
        continue;
      ++tally["makers"];
      tally["makers right"] +=
          liveStepOf[maker.step] == findMaker(exact, {live.ended, op}).step;
    }
  }

  const Trace &live;
  const Trace &log;
  std::set<std::pair<size_t, size_t>> tried;
  std::map<size_t, size_t> liveStepOf;
  std::map<std::string, size_t> tally;
  size_t faultAt = 0;
  std::string fault;
};

} // namespace

int main(int argc, const char **argv) {
  if (argc == 2 && StringRef(argv[1]) == "worker")
    return runWorker({});
  if (argc < 5 || argc % 2 == 0) {
    llvm::errs()
        << "usage: lens-log-claims FILE PIPELINE (LOG COUNT)...\n"
           "Each log has COUNT compilations, of which the last is that "
           "of the file.\n";
    return 2;
  }
  WorkerPool workers{Limits()};
  auto live = makeLiveSource(workers, orExit(readInput(argv[1])),
                             {argv[2], PipelineSource::User});
  orExit(live->read({}, [] {}, {}));
  if (!live->trace().latest().outcome.succeeded())
    orExit(createStringError("the live trace fails"));
  for (int next = 3; next < argc; next += 2) {
    std::vector<Compilation> logs =
        orExit(openTraceInput(argv[next], /*hasPipeline=*/false)).stored;
    Json result = {
        {"fault", "it has " + std::to_string(logs.size()) + " compilations"}};
    if (std::to_string(logs.size()) == argv[next + 1]) {
      TraceSource &log = *logs.back().source;
      orExit(log.read({.wantsAllIR = true}, [] {}, {}));
      result = Judge(live->trace(), log.trace()).run();
    }
    llvm::outs() << printJson(result) << '\n';
  }
}
