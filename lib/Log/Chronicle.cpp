#include "lib/Log/Chronicle.h"
#include "lib/Log/StepOrder.h"

namespace lens {

/// For a change that shows only in what a later pass was given.
constexpr StringLiteral unloggedPass = "(passes not in the log)";
constexpr size_t maxOutputPerStep = 256 << 10;

namespace {

class Chronicler {
public:
  Chronicler(const DumpShelf &shelf, ArrayRef<Id> order, bool isBackwards)
      : shelf(shelf), unread(order), isBackwards(isBackwards),
        marksOutermost(llvm::any_of(order, [&](Id dump) {
          return shelf.dumps[dump].looksOutermost;
        })) {}

  Chronicle write();

private:
  void read(Id id);
  bool isWholeModule(const Dump &dump, const AnchorOp &top) const;
  void readModule(Id id, ArrayRef<AnchorOp> ops);
  void adoptEarlierSteps();
  /// Null if the dump tells nothing new.
  DraftStep *readNested(DumpedOp dumped, ArrayRef<AnchorOp> ops,
                        size_t namesake);
  void readStray(DumpedOp dumped, ArrayRef<AnchorOp> ops);
  size_t pickNamesake(const OpKey &key, size_t count);
  bool isResult(const Dump &dump) const {
    return dump.banner.isBefore == isBackwards;
  }
  StepName nameFor(const Dump &dump, StringRef anchor) const;
  void addRun(StepOutcome &outcome, const Dump &dump, bool hasChanged);
  /// Gives whether `nextPass` has changed the IR in steps of its own.
  bool endNestedSteps(StringRef nextPass);

  const DumpShelf &shelf;
  ArrayRef<Id> unread;
  const bool isBackwards;
  const bool marksOutermost;
  Chronicle chronicle;
  PassTargets targets;
  StepOrder nested;
  CollagePlan current;
  bool hasBegun = false;
  /// By their places, those that came before any module.
  std::vector<AnchorOp> earlyStrays;
  /// A pass whose input was dumped, and whose result has not been.
  const Banner *running = nullptr;
  std::string output;
  /// Until the next module: how many dumps have had each key, and will have.
  std::map<OpKey, std::pair<size_t, size_t>> namesakes;
};

} // namespace

Chronicle Chronicler::write() {
  for (; !unread.empty(); unread = unread.drop_front()) {
    const Dump &dump = shelf.dumps[unread.front()];
    output += dump.output;
    read(unread.front());
    running = isResult(dump) ? nullptr : &dump.banner;
  }
  endNestedSteps("");
  return std::move(chronicle);
}

void Chronicler::read(Id id) {
  const Dump &dump = shelf.dumps[id];
  std::vector<AnchorOp> ops = shelf.anchorOpsOf(id);
  if (!dump.banner.subject) {
    if (isWholeModule(dump, ops.front()))
      return readModule(id, ops);
    if (size_t count = targets.find(ops.front()).size())
      readNested({id, 0}, ops, pickNamesake(dump.top, count));
    else
      readStray({id, 0}, ops);
    return;
  }

  auto subjects = llvm::filter_to_vector(llvm::seq<Id>(ops.size()), [&](Id op) {
    return ops[op].key == *dump.banner.subject;
  });
  if (subjects.empty() || subjects.front() == 0)
    return readModule(id, ops);
  size_t namesake = pickNamesake(*dump.banner.subject, subjects.size());
  DumpedOp dumped{id, subjects[namesake]};
  bool isFirst = current.base == noId && earlyStrays.empty();
  if (isFirst) {
    current = {id, 0, 0, dump.size()};
    targets.assign(targets.root(), {id, 0}, ops);
  }
  if (targets.find(ops[dumped.op]).empty())
    return readModule(id, ops);
  if (DraftStep *step = readNested(dumped, ops, namesake))
    step->lacksInput |= isFirst;
}

bool Chronicler::isWholeModule(const Dump &dump, const AnchorOp &top) const {
  if (top.key.name != moduleOpName)
    return false;
  if (dump.looksOutermost)
    return true;
  bool isLast = &dump == &shelf.dumps.back();
  return targets.find(top).empty() &&
         (current.base != noId || !marksOutermost || isLast);
}

/// Ops of one name take their turns in order, and have as many dumps each.
size_t Chronicler::pickNamesake(const OpKey &key, size_t count) {
  if (count == 1)
    return 0;
  if (namesakes.empty())
    for (Id id : unread) {
      const Dump &dump = shelf.dumps[id];
      if (id != unread.front() && dump.looksOutermost &&
          dump.banner.subject.value_or(dump.top) == dump.top)
        break;
      ++namesakes[dump.banner.subject.value_or(dump.top)].second;
    }
  auto &[seen, total] = namesakes[key];
  return std::min(seen++ * count / std::max<size_t>(total, 1), count - 1);
}

StepName Chronicler::nameFor(const Dump &dump, StringRef anchor) const {
  const Banner *banner = isResult(dump) ? &dump.banner : running;
  if (!banner)
    return {unloggedPass.str(), "", anchor.str()};
  return {banner->pass, banner->options, anchor.str()};
}

void Chronicler::addRun(StepOutcome &outcome, const Dump &dump,
                        bool hasChanged) {
  if (dump.banner.hasFailed)
    outcome.status = StepStatus::Failed;
  else if (hasChanged && outcome.status != StepStatus::Failed)
    outcome.status = StepStatus::Changed;
  if (outcome.output.size() < maxOutputPerStep || dump.banner.hasFailed)
    outcome.output += output;
  output.clear();
}

void Chronicler::readModule(Id id, ArrayRef<AnchorOp> ops) {
  const Dump &dump = shelf.dumps[id];
  bool isFirst = current.base == noId;
  uint64_t hashBefore = targets.root().hash();
  bool hasChanged = endNestedSteps(isResult(dump) ? dump.banner.pass : "");
  targets.assign(targets.root(), {id, 0}, ops);
  current = {id, chronicle.pastes.size(), chronicle.pastes.size(), dump.size()};
  if (isFirst)
    adoptEarlierSteps();
  hasChanged |= !isFirst && targets.root().hash() != hashBefore;
  if (!isResult(dump) && !hasChanged)
    return;
  chronicle.steps.push_back(
      {nameFor(dump, ""), {.status = StepStatus::Unchanged}, current});
  chronicle.steps.back().lacksInput = isFirst;
  addRun(chronicle.steps.back().outcome, dump, hasChanged);
}

/// The first module that is dumped stands in for the one that was around the
/// ops dumped before it.
void Chronicler::adoptEarlierSteps() {
  std::map<OpKey, size_t> placed;
  std::vector<DumpedOp> places;
  for (const AnchorOp &stray : earlyStrays) {
    ArrayRef<PassTarget *> candidates = targets.find(stray);
    size_t namesake = placed[stray.key]++;
    places.push_back(namesake < candidates.size()
                         ? candidates[namesake]->place
                         : DumpedOp{noId, static_cast<Id>(places.size())});
  }
  for (Paste &paste : chronicle.pastes)
    if (paste.place.dump == noId)
      paste.place = places[paste.place.op];
  chronicle.input.base = current.base;
  chronicle.input.size = current.size;
  for (LoggedStep &step : chronicle.steps) {
    step.result.base = current.base;
    step.result.size = current.size;
  }
}

DraftStep *Chronicler::readNested(DumpedOp dumped, ArrayRef<AnchorOp> ops,
                                  size_t namesake) {
  const Dump &dump = shelf.dumps[dumped.dump];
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
    step.pastes.push_back({target.place, dumped});
    targets.assign(target, dumped, ops);
  }
  return &step;
}

void Chronicler::readStray(DumpedOp dumped, ArrayRef<AnchorOp> ops) {
  const Dump &dump = shelf.dumps[dumped.dump];
  std::vector<std::unique_ptr<PassTarget>> inner =
      targets.takeStrays(ops.drop_front());
  PassTarget &stray = targets.addStray(ops.front().key);
  targets.assign(stray, dumped, ops);
  current.size += dump.size();
  if (current.base == noId)
    earlyStrays.push_back(ops.front());
  // Before any module is known, this is the best that there is of the input.
  bool isInput = current.base == noId && inner.empty();
  if (isInput)
    chronicle.pastes.push_back({stray.place, dumped});
  if (isInput && !isResult(dump))
    return;

  for (const std::unique_ptr<PassTarget> &old : inner)
    stray.lastStepWithin = laterOf(stray.lastStepWithin, old->lastStepWithin);
  DraftStep &step = nested.place(nameFor(dump, stray.anchor), stray);
  addRun(step.outcome, dump, !isInput);
  step.lacksInput |= isInput;
  step.pastes.push_back({stray.place, dumped});
  for (const std::unique_ptr<PassTarget> &old : inner)
    step.pastes.push_back({old->place, {}});
}

/// The inliner canonicalizes each function, and inlines between those runs.
static bool mayBePartOfInliner(const DraftStep &step) {
  return step.outcome.succeeded() &&
         llvm::is_contained<StringRef>({"canonicalize", "inline", unloggedPass},
                                       step.name.pass);
}

bool Chronicler::endNestedSteps(StringRef nextPass) {
  current.endPaste = chronicle.pastes.size();
  if (!std::exchange(hasBegun, true))
    chronicle.input = current;
  std::vector<std::unique_ptr<DraftStep>> steps = nested.take();
  bool hasChanged = false;
  while (nextPass == "inline" && !steps.empty() &&
         mayBePartOfInliner(*steps.back())) {
    hasChanged |= steps.back()->outcome.status == StepStatus::Changed;
    steps.pop_back();
  }
  for (const std::unique_ptr<DraftStep> &step : steps) {
    llvm::append_range(chronicle.pastes, step->pastes);
    current.endPaste = chronicle.pastes.size();
    chronicle.steps.push_back({std::move(step->name), std::move(step->outcome),
                               current, step->lacksInput});
  }
  namesakes.clear();
  return hasChanged;
}

Chronicle writeChronicle(const DumpShelf &shelf, ArrayRef<Id> order,
                         bool isBackwards) {
  return Chronicler(shelf, order, isBackwards).write();
}

} // namespace lens
