#include "server/trace/LiveRun.h"
#include "lib/Log/DumpLog.h"
#include "lib/Support/Strings.h"

namespace lens {

bool namesFile(StringRef text, StringRef name) {
  std::string escaped;
  llvm::raw_string_ostream os(escaped);
  llvm::printEscapedString(name, os);
  return findFast(text, escaped) != StringRef::npos;
}

bool LiveRun::hasSameResult(const LiveRun &other, size_t step) const {
  const StepIR &own = *trace.steps[step].ir;
  const StepIR &others = *other.trace.steps[step].ir;
  return trace.failedChunks().empty() &&
         (&own == &others || own.text().str() == others.text().str()) &&
         *memos[step].places == *other.memos[step].places;
}

bool LiveRun::canSplice(size_t step) const {
  const StepOutcome &outcome = trace.steps[step].outcome;
  if (!outcome.succeeded() || !outcome.isQuiet() || outcome.hasLoadedDialects ||
      trace.steps[step].name.anchor.empty() || trace.steps[step].inner)
    return false;
  const ModuleLayout *before = memos[step - 1].layout.get();
  const ModuleLayout *after = memos[step].layout.get();
  return before && after && !memos[step].namesFile &&
         after->hasSameFrame(*before);
}

static StepMemo makeMemo(const LiveRun &run, std::vector<Place> places) {
  const TracedStep &step = run.trace.latest();
  StepMemo memo;
  if (!run.memos.empty()) {
    const StepMemo &previous = run.memos.back();
    memo = {previous.places, previous.layout, {}, previous.namesFile};
  }
  if (!places.empty())
    memo.places = std::make_shared<std::vector<Place>>(std::move(places));
  if (step.outcome.status != StepStatus::Changed)
    return memo;

  memo.namesFile = namesFile(step.ir->text().str(), run.file->name);
  memo.layout = nullptr;
  if (auto layout = layOutModule(*step.listing(), step.ir->ops()))
    memo.layout = std::make_shared<ModuleLayout>(std::move(*layout));
  if (memo.layout && !step.name.anchor.empty())
    memo.counts = step.diff()->countsByMember();
  return memo;
}

static std::shared_ptr<const Checkpoint> makeCheckpoint(const LiveRun &run,
                                                        StepEnded &ended) {
  // What such a step has done would be missing from a worker that starts later.
  if (!run.trace.failedChunks().empty() ||
      llvm::any_of(ArrayRef(run.trace.steps).slice(1, run.trace.ended),
                   [](const TracedStep &ran) { return ran.name.key.empty(); }))
    return nullptr;
  if (!ended.bytecode.empty())
    return std::make_shared<Checkpoint>(std::make_shared<Checkpoint::Bytecode>(
        std::move(ended.bytecode), run.checkpoints.moves.size()));
  bool isUntouched = run.trace.ended > 0 && ended.places.empty();
  return isUntouched ? run.checkpoints.byStep.back() : nullptr;
}

static std::vector<StepRecord> innerStepsOf(const StepRecord &step,
                                            const TracedStep &previous,
                                            StringRef dumps) {
  ReadBytes log = bytesOf(dumps);
  std::optional<ScannedLog> scanned = llvm::expectedToOptional(scanLog(log));
  if (!scanned || scanned->dumps.empty())
    return {};
  std::string input = previous.ir->text().str().str();
  return readInnerSteps({step.name.pass, input, step.ir.value_or(input), log,
                         std::move(scanned->dumps)},
                        /*withIR=*/true);
}

void LiveRun::append(StepEnded ended, std::optional<std::string> ir) {
  if (ended.outcome.status == StepStatus::Unchanged)
    ir.reset();
  if (trace.next() == 0)
    checkpoints.inputDialects = std::move(ended.dialects);
  StepName name = trace.steps[trace.next()].name;
  // What a pass has left in its context would be missing from a new one.
  if (ended.outcome.hasLoadedDialects)
    name.key.clear();
  StepRecord record{std::move(name), std::move(ended.outcome), std::move(ir),
                    std::move(ended.provenance)};
  if (!ended.innerDumps.empty())
    record.inner = innerStepsOf(record, trace.latest(), ended.innerDumps);
  trace.append(std::move(record));
  if (!isReusable || !trace.latest().outcome.succeeded())
    return;
  checkpoints.byStep.push_back(makeCheckpoint(*this, ended));
  memos.push_back(makeMemo(*this, std::move(ended.places)));
}

void LiveRun::appendReused(const LiveRun &earlier) {
  size_t step = trace.ended = trace.next();
  StepName name = std::move(trace.steps[step].name);
  trace.steps[step] = earlier.trace.steps[step];
  trace.steps[step].name = std::move(name);
  trace.steps[step].reuse = StepReuse::All;
  memos.push_back(earlier.memos[step]);
  checkpoints.byStep.push_back(earlier.checkpoints.byStep[step]);
}

static const ModuleLayout *layoutBefore(const LiveRun &run, size_t step) {
  return step == 0 ? nullptr : run.memos[step - 1].layout.get();
}

static StepRun runOf(const LiveRun &run, size_t step) {
  const TracedStep &traced = run.trace.steps[step];
  return {{*run.memos[step].layout, *run.memos[step].places},
          traced.ir->text().str(),
          traced.ir->ops(),
          *traced.provenance,
          layoutBefore(run, step)};
}

static std::shared_ptr<const Checkpoint>
spliceCheckpoints(const Checkpoint *earlier, const Checkpoint *fresh,
                  ArrayRef<Pick> picks) {
  if (!earlier || !fresh)
    return nullptr;
  auto spliced = std::make_shared<Checkpoint>();
  for (auto [isFresh, member] : picks) {
    const Checkpoint &from = isFresh ? *fresh : *earlier;
    spliced->members.push_back(from.whole
                                   ? Checkpoint::Member{from.whole, member}
                                   : from.members[member]);
  }
  return spliced;
}

bool LiveRun::appendSpliced(const LiveRun &earlier, const LiveRun &fresh,
                            size_t freshStep, ArrayRef<Pick> picks) {
  size_t step = trace.next();
  std::optional<SplicedResult> spliced =
      spliceRuns(runOf(earlier, step), runOf(fresh, freshStep), picks,
                 layoutBefore(*this, step));
  if (!spliced)
    return false;

  StepMemo &memo = memos.emplace_back(
      std::make_shared<std::vector<Place>>(std::move(spliced->places)),
      std::make_shared<ModuleLayout>(std::move(spliced->layout)));
  StepCounts counts{.ops = 1};
  for (auto [pick, member] : llvm::zip_equal(picks, memo.layout->members)) {
    const StepMemo &from =
        pick.isFresh ? fresh.memos[freshStep] : earlier.memos[step];
    counts.changes += memo.counts.emplace_back(
        from.counts.empty() ? OpCounts() : from.counts[pick.member]);
    counts.ops += member.opCount;
  }
  bool hasChanged =
      step == 0 || trace.latest().ir->text().str() != spliced->text;
  trace.append({trace.steps[step].name,
                {hasChanged ? StepStatus::Changed : StepStatus::Unchanged,
                 earlier.trace.steps[step].outcome.milliseconds},
                std::move(spliced->text),
                std::move(spliced->provenance),
                counts,
                StepReuse::Functions});
  checkpoints.byStep.push_back(
      spliceCheckpoints(earlier.checkpoints.find(step),
                        fresh.checkpoints.find(freshStep), picks));
  return true;
}

void Checkpoints::trim(size_t bytes) {
  DenseSet<const Checkpoint::Bytecode *> counted;
  size_t total = 0;
  auto count = [&](const Checkpoint::Bytecode *bytecode) {
    if (bytecode && counted.insert(bytecode).second)
      for (const std::string &chunk : bytecode->chunks)
        total += chunk.size();
  };
  for (std::shared_ptr<const Checkpoint> &checkpoint : llvm::reverse(byStep)) {
    if (!checkpoint)
      continue;
    count(checkpoint->whole.get());
    for (const Checkpoint::Member &member : checkpoint->members)
      count(member.bytecode.get());
    if (total > bytes)
      checkpoint = nullptr;
  }
}

} // namespace lens
