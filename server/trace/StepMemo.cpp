#include "server/trace/StepMemo.h"
#include "lib/Support/Strings.h"

namespace lens {

bool namesFile(StringRef text, StringRef name) {
  std::string escaped;
  llvm::raw_string_ostream os(escaped);
  llvm::printEscapedString(name, os);
  return findFast(text, escaped) != StringRef::npos;
}

void memoize(TracedStep &step, StepProduct &product, const TracedStep *previous,
             StringRef fileName, size_t moves) {
  if (!step.outcome.succeeded())
    return;
  StepMemo memo;
  if (previous) {
    memo = {previous->memo->places,
            previous->memo->layout,
            {},
            previous->memo->namesFile};
    step.checkpoint = previous->checkpoint;
  }
  if (!product.places.empty()) {
    memo.places =
        std::make_shared<std::vector<Place>>(std::move(product.places));
    step.checkpoint = nullptr;
  }
  if (!product.bytecode.empty())
    step.checkpoint = std::make_shared<Checkpoint>(
        Checkpoint{std::make_shared<Checkpoint::Bytecode>(
            Checkpoint::Bytecode{std::move(product.bytecode), moves})});
  if (step.outcome.status == StepStatus::Changed) {
    memo.namesFile = namesFile(step.stage->text().str(), fileName);
    memo.layout = nullptr;
    if (auto layout = layOutModule(*step.listing(), step.stage->ops()))
      memo.layout = std::make_shared<ModuleLayout>(std::move(*layout));
    if (memo.layout && previous && !step.name.anchor.empty())
      memo.counts = step.diff()->countsByMember();
  }
  step.memo = std::make_shared<StepMemo>(std::move(memo));
}

bool haveSameResult(const TracedStep &left, const TracedStep &right) {
  return (left.stage == right.stage ||
          left.stage->text().str() == right.stage->text().str()) &&
         *left.memo->places == *right.memo->places;
}

bool isPatchable(const TracedStep &step, const TracedStep &previous) {
  return step.outcome.succeeded() && step.outcome.isQuiet() &&
         !step.outcome.hasLoadedDialects && !step.name.anchor.empty() &&
         step.memo->layout && previous.memo->layout && !step.memo->namesFile &&
         step.memo->layout->hasSameFrame(*previous.memo->layout);
}

static StepRun runOf(StepPair pair) {
  const TracedStep &step = pair.step;
  return {{*step.memo->layout, *step.memo->places},
          step.stage->text().str(),
          step.stage->ops(),
          *step.provenance,
          pair.previous ? pair.previous->memo->layout.get() : nullptr};
}

static std::shared_ptr<const Checkpoint>
patchCheckpoint(const Checkpoint *earlier, const Checkpoint *fresh,
                ArrayRef<Pick> picks) {
  if (!earlier || !fresh)
    return nullptr;
  auto patched = std::make_shared<Checkpoint>();
  for (auto [isFresh, member] : picks) {
    const Checkpoint &from = isFresh ? *fresh : *earlier;
    patched->members.push_back(from.whole
                                   ? Checkpoint::Member{from.whole, member}
                                   : from.members[member]);
  }
  return patched;
}

bool patchStep(TracedStep &step, const TracedStep *previous, StepPair earlier,
               StepPair fresh, ArrayRef<Pick> picks) {
  std::optional<SplicedResult> work =
      spliceRuns(runOf(earlier), runOf(fresh), picks,
                 previous ? previous->memo->layout.get() : nullptr);
  if (!work)
    return false;

  StepMemo memo{std::make_shared<std::vector<Place>>(std::move(work->places)),
                std::make_shared<ModuleLayout>(std::move(work->layout))};
  step.ops = 1;
  for (auto [pick, member] : llvm::zip_equal(picks, memo.layout->members)) {
    const StepMemo &from = *(pick.isFresh ? fresh : earlier).step.memo;
    step.counts += memo.counts.emplace_back(
        from.counts.empty() ? OpCounts() : from.counts[pick.member]);
    step.ops += member.opCount;
  }
  bool hasChanged = !previous || previous->stage->text().str() != work->text;
  step.outcome = {hasChanged ? StepStatus::Changed : StepStatus::Unchanged,
                  earlier.step.outcome.milliseconds};
  step.provenance = std::make_shared<Provenance>(std::move(work->provenance));
  step.stage = hasChanged ? std::make_shared<StepIR>(
                                std::exchange(work->text, {}), step.provenance)
                          : previous->stage;
  step.comparison = std::make_shared<LazyDiff>(
      previous ? previous->stage : step.stage, step.stage, step.provenance);
  step.reuse = TracedStep::Reuse::Functions;
  step.checkpoint = patchCheckpoint(earlier.step.checkpoint.get(),
                                    fresh.step.checkpoint.get(), picks);
  step.memo = std::make_shared<StepMemo>(std::move(memo));
  return true;
}

void trimCheckpoints(Trace &trace, size_t bytes) {
  DenseSet<const Checkpoint::Bytecode *> counted;
  size_t total = 0;
  auto count = [&](const Checkpoint::Bytecode *bytecode) {
    if (bytecode && counted.insert(bytecode).second)
      for (const std::string &chunk : bytecode->chunks)
        total += chunk.size();
  };
  for (size_t number : llvm::reverse(llvm::seq(trace.ended + 1))) {
    std::shared_ptr<const Checkpoint> &checkpoint = trace.at(number).checkpoint;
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
