#include "lib/Log/LogSteps.h"
#include "lib/Log/StepOrder.h"

namespace lens {

/// For a change that shows only in what a later pass was given.
constexpr StringLiteral unloggedPass = "(passes not in the log)";
constexpr size_t maxOutputPerStep = 256 << 10;

namespace {

class StepFinder {
public:
  StepFinder(const DumpStore &store, ArrayRef<Id> order, bool isBackwards)
      : store(store), unread(order), isBackwards(isBackwards),
        marksOutermost(llvm::any_of(order, [&](Id dump) {
          return store.dumps[dump].looksOutermost;
        })) {}

  LogSteps run();

private:
  void read(Id id);
  bool isWholeModule(const Dump &dump, const AnchorOp &top) const;
  void readModule(Id id, ArrayRef<AnchorOp> ops);
  void adoptEarlierSteps();
  /// Null if the dump tells nothing new.
  DraftStep *readNested(DumpedOp dumped, ArrayRef<AnchorOp> ops,
                        size_t namesake);
  void readOrphan(DumpedOp dumped, ArrayRef<AnchorOp> ops);
  size_t pickNamesake(const OpKey &key, size_t count);
  bool isResult(const Dump &dump) const {
    return dump.banner.isBefore == isBackwards;
  }
  StepName nameFor(const Dump &dump, StringRef anchor) const;
  void addRun(StepOutcome &outcome, const Dump &dump, bool hasChanged);
  /// Returns whether passes that `nextPass` has run itself have changed the IR.
  bool endNestedSteps(StringRef nextPass);

  const DumpStore &store;
  ArrayRef<Id> unread;
  const bool isBackwards;
  const bool marksOutermost;
  LogSteps found;
  PassTargets targets;
  StepOrder nested;
  ModuleParts current;
  bool hasBegun = false;
  /// The orphans that came before any module dump, by their numbers.
  std::vector<AnchorOp> earlyOrphans;
  /// A pass whose input was dumped, and whose result has not been.
  const Banner *running = nullptr;
  std::string output;
  /// Until the next module: how many dumps have had each key, and will have.
  std::map<OpKey, std::pair<size_t, size_t>> namesakes;
};

} // namespace

LogSteps StepFinder::run() {
  for (; !unread.empty(); unread = unread.drop_front()) {
    const Dump &dump = store.dumps[unread.front()];
    output += dump.output;
    read(unread.front());
    running = isResult(dump) ? nullptr : &dump.banner;
  }
  endNestedSteps("");
  return std::move(found);
}

void StepFinder::read(Id id) {
  const Dump &dump = store.dumps[id];
  std::vector<AnchorOp> ops = store.anchorOpsOf(id);
  if (!dump.banner.subject) {
    if (isWholeModule(dump, ops.front()))
      return readModule(id, ops);
    if (size_t count = targets.find(ops.front()).size())
      readNested({id, 0}, ops, pickNamesake(dump.top, count));
    else
      readOrphan({id, 0}, ops);
    return;
  }

  auto subjects = llvm::filter_to_vector(llvm::seq<Id>(ops.size()), [&](Id op) {
    return ops[op].key == *dump.banner.subject;
  });
  if (subjects.empty() || subjects.front() == 0)
    return readModule(id, ops);
  size_t namesake = pickNamesake(*dump.banner.subject, subjects.size());
  DumpedOp dumped{id, subjects[namesake]};
  bool isFirst = current.base == noId && earlyOrphans.empty();
  if (isFirst) {
    current = {id, 0, 0, dump.size()};
    targets.assign(targets.root(), {id, 0}, ops);
  }
  if (targets.find(ops[dumped.op]).empty())
    return readModule(id, ops);
  if (DraftStep *step = readNested(dumped, ops, namesake))
    step->lacksInput |= isFirst;
}

bool StepFinder::isWholeModule(const Dump &dump, const AnchorOp &top) const {
  if (top.key.name != moduleOpName)
    return false;
  if (dump.looksOutermost)
    return true;
  bool isLast = &dump == &store.dumps.back();
  return targets.find(top).empty() &&
         (current.base != noId || !marksOutermost || isLast);
}

/// Which of `count` ops with the same key a dump is of. It assumes that they
/// are dumped in order, and equally often.
size_t StepFinder::pickNamesake(const OpKey &key, size_t count) {
  if (count == 1)
    return 0;
  if (namesakes.empty())
    for (Id id : unread) {
      const Dump &dump = store.dumps[id];
      if (id != unread.front() && dump.looksOutermost &&
          dump.banner.subject.value_or(dump.top) == dump.top)
        break;
      ++namesakes[dump.banner.subject.value_or(dump.top)].second;
    }
  auto &[seen, total] = namesakes[key];
  return std::min(seen++ * count / std::max<size_t>(total, 1), count - 1);
}

StepName StepFinder::nameFor(const Dump &dump, StringRef anchor) const {
  const Banner *banner = isResult(dump) ? &dump.banner : running;
  if (!banner)
    return {unloggedPass.str(), "", anchor.str()};
  return {banner->pass, banner->options, anchor.str()};
}

void StepFinder::addRun(StepOutcome &outcome, const Dump &dump,
                        bool hasChanged) {
  if (dump.banner.hasFailed)
    outcome.status = StepStatus::Failed;
  else if (hasChanged && outcome.status != StepStatus::Failed)
    outcome.status = StepStatus::Changed;
  if (outcome.output.size() < maxOutputPerStep || dump.banner.hasFailed)
    outcome.output += output;
  output.clear();
}

void StepFinder::readModule(Id id, ArrayRef<AnchorOp> ops) {
  const Dump &dump = store.dumps[id];
  bool isFirst = current.base == noId;
  uint64_t hashBefore = targets.root().hash();
  bool hasChanged = endNestedSteps(isResult(dump) ? dump.banner.pass : "");
  targets.assign(targets.root(), {id, 0}, ops);
  current = {id, found.replacements.size(), found.replacements.size(),
             dump.size()};
  if (isFirst)
    adoptEarlierSteps();
  hasChanged |= !isFirst && targets.root().hash() != hashBefore;
  if (!isResult(dump) && !hasChanged)
    return;
  found.steps.push_back(
      {nameFor(dump, ""), {.status = StepStatus::Unchanged}, current});
  found.steps.back().lacksInput = isFirst;
  addRun(found.steps.back().outcome, dump, hasChanged);
}

/// Ops that were dumped before any module are shown inside the first module
/// that is dumped.
void StepFinder::adoptEarlierSteps() {
  std::map<OpKey, size_t> placed;
  std::vector<DumpedOp> places;
  for (const AnchorOp &orphan : earlyOrphans) {
    ArrayRef<PassTarget *> candidates = targets.find(orphan);
    size_t namesake = placed[orphan.key]++;
    places.push_back(namesake < candidates.size()
                         ? candidates[namesake]->place
                         : DumpedOp{noId, static_cast<Id>(places.size())});
  }
  for (Replacement &replacement : found.replacements)
    if (replacement.place.dump == noId)
      replacement.place = places[replacement.place.op];
  found.input.base = current.base;
  found.input.size = current.size;
  for (LoggedStep &step : found.steps) {
    step.result.base = current.base;
    step.result.size = current.size;
  }
}

DraftStep *StepFinder::readNested(DumpedOp dumped, ArrayRef<AnchorOp> ops,
                                  size_t namesake) {
  const Dump &dump = store.dumps[dumped.dump];
  ArrayRef<PassTarget *> candidates = targets.find(ops[dumped.op]);
  PassTarget &target = *candidates[std::min(namesake, candidates.size() - 1)];
  PassTargets fresh;
  fresh.assign(fresh.root(), dumped, ops);
  bool hasChanged = fresh.root().hash() != target.hash();
  if (!hasChanged && !isResult(dump))
    return nullptr;
  DraftStep &step = nested.place(nameFor(dump, target.anchor), target);
  addRun(step.outcome, dump, hasChanged);
  if (hasChanged) {
    step.replacements.push_back({target.place, dumped});
    targets.assign(target, dumped, ops);
  }
  return &step;
}

void StepFinder::readOrphan(DumpedOp dumped, ArrayRef<AnchorOp> ops) {
  const Dump &dump = store.dumps[dumped.dump];
  std::vector<std::unique_ptr<PassTarget>> inner =
      targets.takeOrphans(ops.drop_front());
  PassTarget &orphan = targets.addOrphan(ops.front().key);
  targets.assign(orphan, dumped, ops);
  current.size += dump.size();
  if (current.base == noId)
    earlyOrphans.push_back(ops.front());
  // Before any module is known, this is the best that there is of the input.
  bool isInput = current.base == noId && inner.empty();
  if (isInput)
    found.replacements.push_back({orphan.place, dumped});
  if (isInput && !isResult(dump))
    return;

  for (const std::unique_ptr<PassTarget> &old : inner)
    orphan.lastStepWithin = laterOf(orphan.lastStepWithin, old->lastStepWithin);
  DraftStep &step = nested.place(nameFor(dump, orphan.anchor), orphan);
  addRun(step.outcome, dump, !isInput);
  step.lacksInput |= isInput;
  step.replacements.push_back({orphan.place, dumped});
  for (const std::unique_ptr<PassTarget> &old : inner)
    step.replacements.push_back({old->place, {}});
}

/// The inliner canonicalizes each function, and inlines between those runs.
static bool mayBePartOfInliner(const DraftStep &step) {
  return step.outcome.succeeded() &&
         llvm::is_contained<StringRef>({"canonicalize", "inline", unloggedPass},
                                       step.name.pass);
}

bool StepFinder::endNestedSteps(StringRef nextPass) {
  current.endReplacement = found.replacements.size();
  if (!std::exchange(hasBegun, true))
    found.input = current;
  std::vector<std::unique_ptr<DraftStep>> steps = nested.take();
  bool hasChanged = false;
  while (nextPass == "inline" && !steps.empty() &&
         mayBePartOfInliner(*steps.back())) {
    hasChanged |= steps.back()->outcome.status == StepStatus::Changed;
    steps.pop_back();
  }
  for (const std::unique_ptr<DraftStep> &step : steps) {
    llvm::append_range(found.replacements, step->replacements);
    current.endReplacement = found.replacements.size();
    found.steps.push_back({std::move(step->name), std::move(step->outcome),
                           current, step->lacksInput});
  }
  namesakes.clear();
  return hasChanged;
}

LogSteps findSteps(const DumpStore &store, ArrayRef<Id> order,
                   bool isBackwards) {
  return StepFinder(store, order, isBackwards).run();
}

} // namespace lens
