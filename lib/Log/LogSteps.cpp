#include "lib/Log/LogSteps.h"
#include "lib/Log/FirstModule.h"
#include "lib/Log/Namesakes.h"
#include "lib/Log/StepOrder.h"

namespace lens {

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
  const Dump &dump() const { return store.dumps[unread.front()]; }
  bool isResult() const { return dump().banner.isBefore == isBackwards; }
  StepName nameFor(StringRef anchor) const;
  /// Of an op in the current dump, as `PassTarget::hash` would give it.
  uint64_t hashOf(Id op) const;
  Namesakes &namesakes();
  void addRun(LoggedStep &step, bool hasChanged, LogGap gap);

  // These read the current dump.
  void read();
  void readWithModuleScope();
  bool isWholeModule() const;
  void readModule(StringRef anchor = "");
  /// Returns whether it is known to have changed, and sets `gap`.
  bool compareFirstResult(LogGap &gap);
  bool placeEarlyOrphans(bool isInsideModule);
  void readNested(Id op, PassTarget &target, LogGap gap);
  void readOrphan();
  void endNestedSteps();

  const DumpStore &store;
  ArrayRef<Id> unread;
  const bool isBackwards;
  const bool marksOutermost;
  /// Of the current dump.
  std::string text;
  std::vector<AnchorOp> ops;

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
  // These two last until the next module dump.
  std::optional<Namesakes> lazyNamesakes;
  /// Whether a dump may have been given to the wrong op.
  bool hasGuessedOp = false;
};

} // namespace

LogSteps StepFinder::run() {
  for (; !unread.empty(); unread = unread.drop_front()) {
    output += dump().output;
    text = store.textOf(unread.front());
    ops = store.anchorOpsIn(text);
    read();
    running = isResult() ? nullptr : &dump().banner;
  }
  endNestedSteps();
  return std::move(found);
}

StepName StepFinder::nameFor(StringRef anchor) const {
  const Banner *banner = isResult() ? &dump().banner : running;
  if (!banner)
    return {unloggedPass.str(), "", anchor.str()};
  return {banner->pass, banner->options, anchor.str()};
}

uint64_t StepFinder::hashOf(Id op) const {
  PassTargets fresh;
  fresh.assign(fresh.root(), {unread.front(), op}, ops);
  return fresh.root().hash();
}

Namesakes &StepFinder::namesakes() {
  if (!lazyNamesakes)
    lazyNamesakes.emplace(store, unread.take_while([&](const Id &id) {
      const Dump &next = store.dumps[id];
      return &id == unread.data() || next.subject() != next.top ||
             !(next.looksOutermost ||
               (!marksOutermost && next.top == targets.root().op.key));
    }));
  return *lazyNamesakes;
}

void StepFinder::addRun(LoggedStep &step, bool hasChanged, LogGap gap) {
  StepOutcome &outcome = step.outcome;
  if (dump().banner.hasFailed)
    outcome.status = StepStatus::Failed;
  else if (hasChanged && outcome.status != StepStatus::Failed)
    outcome.status = StepStatus::Changed;
  if (outcome.output.size() < maxOutputPerStep || dump().banner.hasFailed)
    outcome.output += output;
  output.clear();

  if (isResult() && dump().nesting == Nesting::Hidden)
    gap = LogGap::HiddenInnerPasses;
  if (gap != LogGap::None)
    step.gap = gap;
  found.hasUnchangedRuns |= !hasChanged && gap == LogGap::None;
  if (isResult() && !dump().inner.empty())
    step.parents.push_back(unread.front());
}

void StepFinder::read() {
  if (dump().banner.subject)
    return readWithModuleScope();
  if (isWholeModule())
    return readModule();
  ArrayRef<PassTarget *> candidates = targets.find(ops.front());
  // Modules without a name are known by their first symbols.
  StringRef innerSymbol = dump().top == OpKey{moduleOpName.str()}
                              ? StringRef(ops.front().firstInnerSymbol)
                              : "";
  if (candidates.empty() ||
      (candidates.front()->place.dump == noId && !innerSymbol.empty() &&
       candidates.front()->op.firstInnerSymbol != innerSymbol))
    return readOrphan();

  PassTarget *target = candidates.front();
  bool isAmbiguous = candidates.size() > 1;
  if (isAmbiguous) {
    Namesakes::Choice choice = namesakes().choose(
        dump(), text, hashOf(0), candidates, targets.count(dump().top));
    target = choice.target;
    hasGuessedOp |= !choice.isCertain;
  } else if (target->place.dump == noId && dump().top.symbol.empty() &&
             innerSymbol.empty() && target->hash() != hashOf(0)) {
    // No module has told how many such ops there are.
    isAmbiguous = hasGuessedOp = true;
  }
  readNested(0, *target,
             isAmbiguous && hasGuessedOp ? LogGap::Namesakes : LogGap::None);
}

void StepFinder::readWithModuleScope() {
  const OpKey &key = dump().subject();
  auto subjects = llvm::filter_to_vector(
      llvm::seq<Id>(ops.size()), [&](Id op) { return ops[op].key == key; });
  if (subjects.empty() || subjects.front() == 0)
    return readModule();
  bool isFirst = current.base == noId && earlyOrphans.empty();
  if (isFirst) {
    current = {unread.front(), 0, 0, dump().size()};
    targets.assign(targets.root(), {unread.front(), 0}, ops);
  }
  size_t turn =
      subjects.size() == 1 ? 0 : namesakes().chooseByTurn(key, subjects.size());
  ArrayRef<PassTarget *> candidates = targets.find(ops[subjects[turn]]);
  if (candidates.empty())
    return readModule(ops[subjects[turn]].path);
  readNested(subjects[turn], *candidates[std::min(turn, candidates.size() - 1)],
             isFirst ? LogGap::MissingDump : LogGap::None);
}

bool StepFinder::isWholeModule() const {
  if (ops.front().key.name != moduleOpName)
    return false;
  if (dump().looksOutermost)
    return true;
  bool isLast = &dump() == &store.dumps.back();
  return targets.find(ops.front()).empty() &&
         (current.base != noId || !marksOutermost || isLast);
}

void StepFinder::readModule(StringRef anchor) {
  Id id = unread.front();
  bool isFirst = current.base == noId;
  uint64_t hashBefore = targets.root().hash();
  LogGap gap = hasGuessedOp ? LogGap::Namesakes : LogGap::None;
  endNestedSteps();
  targets.assign(targets.root(), {id, 0}, ops);
  size_t end = found.replacements.size();
  current = {id, end, end, dump().size()};

  bool hasChanged = !isFirst && targets.root().hash() != hashBefore;
  if (isFirst) {
    // A result may have ops that the pass has made, so it is not put around the
    // ops that were dumped earlier.
    bool isAround = !isResult() || earlyOrphans.empty();
    if (!placeEarlyOrphans(isAround))
      gap = LogGap::Namesakes;
    else if (isAround)
      gap = LogGap::MissingDump;
    else
      hasChanged = compareFirstResult(gap);
  }
  if (!isResult() && (!hasChanged || gap != LogGap::None))
    return;
  found.steps.push_back(
      {nameFor(anchor), {.status = StepStatus::Unchanged}, current});
  addRun(found.steps.back(), hasChanged && gap != LogGap::Namesakes, gap);
}

bool StepFinder::compareFirstResult(LogGap &gap) {
  std::string dumped = store.assembleOps(noId, found.replacements);
  std::vector<AnchorOp> dumpedOps = store.anchorOpsIn(dumped);
  PassTargets before;
  before.assign(before.root(), {}, dumpedOps);
  if (isRestOfModuleNew(dumped, text))
    return before.root().hash() != targets.root().hash();
  if (gap == LogGap::None)
    gap = LogGap::MissingDump;
  found.hasUndumpedMembers =
      llvm::any_of(before.root().children, [&](const auto &old) {
        return !targets.find(old->op).empty();
      });
  return llvm::any_of(before.root().children, [&](const auto &old) {
    return llvm::none_of(targets.find(old->op), [&](const PassTarget *now) {
      return now->hash() == old->hash();
    });
  });
}

/// Puts the orphans from before the first module dump into that module, or else
/// only into the order that it has them in. Returns whether each is the only
/// one of its key.
bool StepFinder::placeEarlyOrphans(bool isInsideModule) {
  std::vector<DumpedOp> places;
  bool hasNamesakes = false;
  for (const AnchorOp &orphan : earlyOrphans) {
    ArrayRef<PassTarget *> candidates = targets.find(orphan);
    hasNamesakes |= candidates.size() > 1;
    places.push_back(
        candidates.empty()
            ? DumpedOp{noId, static_cast<Id>(ops.size() + places.size())}
            : candidates.front()->place);
    if (!isInsideModule)
      places.back().dump = noId;
  }
  for (Replacement &replacement : found.replacements)
    if (replacement.place.dump == noId)
      replacement.place = places[replacement.place.op];

  for (LoggedStep &step : found.steps) {
    if (hasNamesakes && step.outcome.succeeded()) {
      step.outcome.status = StepStatus::Unchanged;
      step.gap = LogGap::Namesakes;
    }
    if (isInsideModule)
      std::tie(step.result.base, step.result.size) = {current.base,
                                                      current.size};
  }
  if (isInsideModule)
    std::tie(found.input.base, found.input.size) = {current.base, current.size};
  return !hasNamesakes;
}

void StepFinder::readNested(Id op, PassTarget &target, LogGap gap) {
  DumpedOp dumped{unread.front(), op};
  bool hasChanged = hashOf(op) != target.hash();
  if (!hasChanged && !isResult())
    return;
  DraftStep &step = nested.place(nameFor(target.anchor), target);
  addRun(step, hasChanged && gap == LogGap::None, gap);
  if (hasChanged) {
    step.replacements.push_back({target.place, dumped});
    targets.assign(target, dumped, ops);
  }
}

void StepFinder::readOrphan() {
  DumpedOp dumped{unread.front(), 0};
  std::vector<std::unique_ptr<PassTarget>> inner =
      targets.takeOrphans(ArrayRef(ops).drop_front());
  PassTarget &orphan = targets.addOrphan(ops.front().key);
  targets.assign(orphan, dumped, ops);
  current.size += dump().size();
  if (current.base == noId)
    earlyOrphans.push_back(ops.front());
  // Before any module is known, this is the best that there is of the input.
  bool isInput = current.base == noId && inner.empty();
  if (isInput)
    found.replacements.push_back({orphan.place, dumped});
  if (isInput && !isResult())
    return;

  for (const std::unique_ptr<PassTarget> &old : inner)
    orphan.lastStepWithin = laterOf(orphan.lastStepWithin, old->lastStepWithin);
  DraftStep &step = nested.place(nameFor(orphan.anchor), orphan);
  bool isKnownNew = !isResult() && current.base != noId;
  addRun(step, isKnownNew, isKnownNew ? LogGap::None : LogGap::MissingDump);
  step.replacements.push_back({orphan.place, dumped});
  for (const std::unique_ptr<PassTarget> &old : inner)
    step.replacements.push_back({old->place, {}});
}

void StepFinder::endNestedSteps() {
  current.endReplacement = found.replacements.size();
  if (!std::exchange(hasBegun, true))
    found.input = current;
  for (const std::unique_ptr<DraftStep> &step : nested.take()) {
    llvm::append_range(found.replacements, step->replacements);
    current.endReplacement = found.replacements.size();
    step->result = current;
    found.steps.push_back(std::move(static_cast<LoggedStep &>(*step)));
  }
  lazyNamesakes.reset();
  hasGuessedOp = false;
}

LogSteps findSteps(const DumpStore &store, ArrayRef<Id> order,
                   bool isBackwards) {
  return StepFinder(store, order, isBackwards).run();
}

} // namespace lens
