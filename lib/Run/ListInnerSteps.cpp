#include "lib/Run/ChangeDetector.h"
#include "lib/Run/DescribeHandle.h"
#include "lib/Run/ExpansionBuilder.h"
#include "lib/Run/IRRecorder.h"
#include "lib/Run/MomentCounter.h"
#include "lib/Support/Strings.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens {

constexpr size_t maxSteps = 1'000'000;
constexpr size_t maxHandles = 20'000;
constexpr size_t maxFailureBytes = 500;
constexpr std::chrono::seconds patience{2};

namespace {

/// What happens between two moments is at most one rewrite, which becomes a
/// step at the second. Changes outside of rewrites are saved up for one step.
class StepLister final : MomentCounter {
public:
  StepLister(const Stepper &stepper, size_t step, ExpandOptions options,
             function_ref<void()> onProgress, OnPrinted onPrinted,
             function_ref<void(Expansion)> onListed)
      : MomentCounter(stepper.text()), options(options), onProgress(onProgress),
        onListed(onListed),
        tracker(stepper.ops(), Tracker::Mode::Applied, stepper.isNested(step)) {
    built.expansion.inputHash = now.hash;
    if (options.prints > 0)
      recorder.emplace(stepper, step, onPrinted);
  }

  bool hasAnswered() const { return isAnswered; }
  void finish(uint64_t resultHash) {
    if (built.lastInside())
      addOwnWork();
    built.expansion.resultHash = resultHash;
    answer();
  }

private:
  void onCreated(Operation *op, Operation *) override {
    // A conversion makes casts for its own needs, and removes most of them.
    if (!now.isInConversion || !isa<UnrealizedConversionCastOp>(op))
      changes.create(op);
  }
  void onDestroyed(Operation *op) override {
    changes.destroy(op, /*isRemoval=*/!now.isInConversion);
  }
  void onConverted(Operation *op) override {
    if (now.isInConversion)
      changes.destroy(op);
  }

  void onPause(Operation *next) override;
  void onPassBegin(const Pass &, Operation *op) override;
  void onPassEnd(bool hasFailed) override;
  void onTransformBegin(Operation *op, ArrayRef<Handle> operands) override;
  void onTransformEnd(const TransformEnd &end) override;
  void onDriverBegin(Driver driver) override;
  void onDriverEnd(Driver driver, DriverEnd end) override;
  void onCleanup(Cleanup cleanup) override;

  void onSearchBegin(Operation *, PatternRewriter &) override {
    searches.push_back({now, subject});
  }
  void onPatternBegin(const Pattern &pattern) override {
    searches.back().pattern = &pattern;
  }
  void onPatternMatched() override {
    searches.back().hasMatched = true;
    if (!isInRewrite())
      setRewrite(InnerKind::Pattern, built.words.add(*searches.back().pattern));
  }
  void onPatternFailed() override;
  void onSearchEnd(bool hasApplied) override;
  void onFoldBegin(Operation *op) override {
    if (!isInRewrite())
      folding = op;
  }
  void onFoldEnd(FoldEnd end) override {
    if (end == FoldEnd::Declined || isInRewrite())
      return;
    beforeFold = now;
    // A conversion replaces a folded op without a call that we could hook.
    if (end == FoldEnd::Replaces)
      onConverted(folding);
    setRewrite(InnerKind::Fold, built.words.add(foldName));
  }
  void onFoldUndone() override {
    if (!isInRewrite())
      undoSince(beforeFold);
  }

  /// An op that is about to be tried, and may then be destroyed.
  struct Subject {
    StringRef name;
    Id function = 0;
    OpIndex root = noId;
  };
  struct Search {
    Moment begin;
    Subject subject;
    const Pattern *pattern = nullptr;
    bool hasMatched = false;
  };

  Subject subjectOf(Operation *op);
  Id functionOf(Operation *op);
  InnerStep stepOn(const Subject &on, InnerKind kind, Id name);
  InnerStep stepOfTransform(Operation *op, ArrayRef<Handle> operands);
  void setRewrite(InnerKind kind, Id name) {
    rewrite = stepOn(subject, kind, name);
  }
  void addRewrite(InnerStep step);
  void undoSince(Moment moment);
  void lookForOwnWork();
  void addOwnWork();
  void addHandles(Id step, ArrayRef<Handle> handles, bool areResults);
  /// A step may end now.
  void printIfAsked();
  void reportProgress();
  void answer();

  ExpandOptions options;
  function_ref<void()> onProgress;
  function_ref<void(Expansion)> onListed;
  Tracker tracker;
  std::optional<IRRecorder> recorder;
  ExpansionBuilder built;
  size_t progress = 0;
  uint64_t lastPrinted = 0;
  bool isAnswered = false;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();

  // These are for the time since the last moment.
  Subject subject;
  std::optional<InnerStep> rewrite;
  OpChanges changes;

  /// What the pass or the open transform op has done by itself since its last
  /// inner step. It is `Unchanged` while there is nothing.
  InnerStep own{.status = StepStatus::Unchanged};
  OpChanges ownChanges;
  /// For the op that the outermost pass runs on.
  std::optional<ChangeDetector> detector;
  Id functionOfPass = 0;
  unsigned passes = 0;
  /// Between two transform ops, only the interpreter runs.
  bool hasEndedTransform = false;

  std::vector<Search> searches;
  Operation *folding = nullptr;
  Moment beforeFold;
  Moment driverBegin;
  /// The last op on which no pattern applied.
  Subject unmatched;
  /// The innermost step that the latest failure comes from.
  Id culprit = noId;
  /// The steps of all transform ops so far.
  std::vector<Id> transforms;
  /// The top op of the chunk that the pass is running on.
  Operation *top = nullptr;
  /// The word for each function's name.
  DenseMap<Attribute, Id> functions;
};

} // namespace

static Operation *topOf(Operation *op) {
  while (op->getParentOp())
    op = op->getParentOp();
  return op;
}

Id StepLister::functionOf(Operation *op) {
  while (op && !isa<FunctionOpInterface>(op))
    op = op->getParentOp();
  if (!op)
    return 0;
  StringAttr name = cast<FunctionOpInterface>(op).getNameAttr();
  auto [known, isNew] = functions.try_emplace(name);
  if (isNew && name)
    known->second = built.words.add(name.getValue());
  return known->second;
}

StepLister::Subject StepLister::subjectOf(Operation *op) {
  return {op->getName().getStringRef(), functionOf(op), tracker.inputOf(op)};
}

InnerStep StepLister::stepOn(const Subject &on, InnerKind kind, Id name) {
  return {.name = name,
          .op = built.words.add(on.name),
          .function = on.function,
          .root = on.root,
          .kind = kind,
          .status = StepStatus::Changed};
}

void StepLister::onPause(Operation *next) {
  MomentCounter::onPause(next);
  if (std::optional<InnerStep> step = std::exchange(rewrite, std::nullopt)) {
    addRewrite(*step);
  } else if (!changes.empty() && !now.isInConversion) {
    own.status = StepStatus::Changed;
    own.end = now;
    ownChanges.append(changes);
    printIfAsked();
  }
  changes = {};
  if (isAnswered)
    return;
  subject = next ? subjectOf(next) : Subject{.function = subject.function};
}

void StepLister::addRewrite(InnerStep step) {
  step.end = now;
  addOwnWork();
  if (Id id = built.add(step, changes); step.hasFailed)
    culprit = id;
  printIfAsked();
  reportProgress();
}

void StepLister::undoSince(Moment moment) {
  rewrite.reset();
  changes = {};
  built.dropStepsAfter(moment);
}

void StepLister::onPatternFailed() {
  Search &search = searches.back();
  bool hasMatched = std::exchange(search.hasMatched, false);
  if (isInRewrite())
    return;
  if (hasMatched) {
    undoSince(search.begin);
    subject = search.subject;
  } else if (now.isInConversion) {
    changes = {};
  }
}

void StepLister::onSearchEnd(bool hasApplied) {
  if (!hasApplied && !isInRewrite())
    unmatched = searches.back().subject;
  searches.pop_back();
}

void StepLister::onCleanup(Cleanup cleanup) {
  constexpr std::array<StringRef, 3> names = {
      "(erase dead code)", "(hoist constants)", "(simplify regions)"};
  if (isInRewrite())
    return;
  if (cleanup != Cleanup::DeadCode)
    subject = {.function = subject.function};
  setRewrite(InnerKind::Driver,
             built.words.add(names[llvm::to_underlying(cleanup)]));
}

void StepLister::lookForOwnWork() {
  StepStatus status = detector ? detector->look() : StepStatus::Unchanged;
  if (status == StepStatus::Unchanged)
    return;
  if (own.status != StepStatus::Changed)
    own.status = status;
  own.end = now;
  printIfAsked();
}

void StepLister::addOwnWork() {
  if (own.status == StepStatus::Unchanged)
    return;
  own.name = built.words.add(built.openStep() == noId ? "(the pass itself)"
                                                      : "(the op itself)");
  own.function = built.openStep() == noId
                     ? functionOfPass
                     : built.expansion.steps[built.openStep()].function;
  built.add(std::exchange(own, {.status = StepStatus::Unchanged}),
            std::exchange(ownChanges, {}));
}

void StepLister::onPassBegin(const Pass &, Operation *op) {
  if (passes++ > 0)
    return;
  // Work on several functions is one step, unless a rewrite comes between.
  bool goesOn = own.status != StepStatus::Unchanged;
  functionOfPass = goesOn ? 0 : functionOf(op);
  subject.function = functionOf(op);
  detector.emplace(op);
  top = topOf(op);
  culprit = noId;
}

void StepLister::onPassEnd(bool hasFailed) {
  if (--passes > 0)
    return;
  lookForOwnWork();
  detector.reset();
  hasEndedTransform = false;
  for (Id step = hasFailed ? culprit : noId; step != noId;
       step = built.expansion.steps[step].parent)
    built.expansion.steps[step].status = StepStatus::Failed;
}

void StepLister::onDriverBegin(Driver driver) {
  if (!isInRewrite()) {
    lookForOwnWork();
    hasEndedTransform = false;
    driverBegin = now;
    unmatched = {};
    culprit = noId;
  }
  MomentCounter::onDriverBegin(driver);
}

void StepLister::onDriverEnd(Driver driver, DriverEnd end) {
  MomentCounter::onDriverEnd(driver, end);
  if (isInRewrite())
    return;
  InnerStep *last = built.lastInside();
  bool hasSteps = last && last->end.number > driverBegin.number;
  // What the driver has changed is in its steps.
  if (detector && (hasSteps || own.end.number > driverBegin.number))
    detector->look();
  if (end == DriverEnd::Done)
    return;
  if (driver == Driver::Conversion) {
    rewrite = stepOn(unmatched, InnerKind::Driver,
                     built.words.add("(the conversion fails)"));
    rewrite->hasFailed = true;
    if (!hasSteps)
      rewrite->status = StepStatus::Unchanged;
  } else if (hasSteps && built.expansion.unconverged == noId) {
    built.expansion.unconverged = built.expansion.steps.size() - 1;
  }
}

void StepLister::addHandles(Id step, ArrayRef<Handle> handles,
                            bool areResults) {
  std::vector<HandleState> &all = built.expansion.handles;
  if (!options.wantsHandles)
    return;
  for (const Handle &handle : handles) {
    if (all.size() >= maxHandles && !handle.consumer) {
      built.expansion.lacksHandles = true;
      continue;
    }
    all.push_back(describeHandle(handle, areResults, tracker));
    all.back().step = step;
  }
}

InnerStep StepLister::stepOfTransform(Operation *op,
                                      ArrayRef<Handle> operands) {
  // It is said to be on a kind of op, or in a function, only if all of its
  // payload is.
  std::optional<Subject> on;
  bool isOnCopy = false;
  for (const Handle &operand : operands) {
    for (Operation *payload : operand.ops) {
      if (!tracker.knows(payload))
        continue;
      Subject each = subjectOf(payload);
      on = on.value_or(each);
      if (each.name != on->name && &operand == operands.begin())
        on->name = "";
      if (each.function != on->function)
        on->function = 0;
      isOnCopy |= topOf(payload) != top;
    }
  }
  InnerStep step = stepOn(on.value_or(Subject()), InnerKind::Transform,
                          built.words.add(op->getName().getStringRef()));
  step.root = tracker.inputOf(op);
  step.status = StepStatus::Pending;
  step.isOnCopy = isOnCopy;
  return step;
}

void StepLister::onTransformBegin(Operation *op, ArrayRef<Handle> operands) {
  if (!std::exchange(hasEndedTransform, false) ||
      own.status != StepStatus::Unchanged)
    lookForOwnWork();
  addOwnWork();
  InnerStep step = stepOfTransform(op, operands);
  subject.function = step.function;
  transforms.push_back(built.open(step));
  addHandles(transforms.back(), operands, /*areResults=*/false);
  culprit = noId;
  reportProgress();
}

void StepLister::onTransformEnd(const TransformEnd &end) {
  if ((!std::exchange(hasEndedTransform, true) && end.mayHaveChangedIR) ||
      own.status != StepStatus::Unchanged)
    lookForOwnWork();
  if (built.lastInside())
    addOwnWork();
  Id id = built.openStep();
  InnerStep &step =
      built.close(now, std::exchange(own.status, StepStatus::Unchanged),
                  std::exchange(ownChanges, {}));
  step.hasFailed = end.culprit != nullptr;
  step.failure = built.words.add(abbreviate(end.message, maxFailureBytes));
  // Nothing watches a copy for changes in place.
  if (step.isOnCopy && end.mayHaveChangedIR &&
      step.status == StepStatus::Unchanged)
    step.status = StepStatus::Unknown;
  culprit = end.culprit
                ? transforms[transforms.size() - 1 - end.opsSinceCulprit]
                : noId;
  addHandles(id, end.results, /*areResults=*/true);
  printIfAsked();
  reportProgress();
}

void StepLister::printIfAsked() {
  if (recorder && options.prints > 0 && !now.isInConversion &&
      built.expansion.steps.size() >= options.firstPrinted &&
      std::exchange(lastPrinted, now.number) != now.number)
    recorder->print(now, --options.prints == 0);
}

void StepLister::reportProgress() {
  if (options.reportsProgress)
    onProgress();
  if (++progress == options.lastProgress)
    return answer();
  Expansion &expansion = built.expansion;
  if (expansion.steps.size() < maxSteps &&
      (!options.isImpatient ||
       std::chrono::steady_clock::now() - start < patience))
    return;
  while (built.openStep() != noId)
    built.close(now, StepStatus::Unknown, {});
  expansion.isCut = true;
  answer();
}

void StepLister::answer() {
  stopObserving();
  skipRewrites(true);
  isAnswered = true;
  built.expansion.words = std::move(built.words).take();
  onListed(std::move(built.expansion));
}

void listInnerSteps(Stepper &stepper, size_t step, ExpandOptions options,
                    function_ref<void()> onProgress, OnPrinted onPrinted,
                    function_ref<void(Expansion)> onListed) {
  StepLister lister(stepper, step, options, onProgress, onPrinted, onListed);
  bool hasSucceeded = stepper.replay(step);
  if (!lister.hasAnswered())
    lister.finish(
        hasSucceeded ? llvm::xxh3_64bits(stepper.printUnverified().text) : 0);
}

} // namespace lens
