#include "lib/Trace/Expansion.h"
#include "llvm/ADT/MapVector.h"

namespace lens {

StringRef nameOf(InnerKind kind) {
  constexpr std::array<StringRef, 6> names = {"transform", "pattern", "fold",
                                              "driver",    "own",     "rest"};
  return names[llvm::to_underlying(kind)];
}

Id Expansion::addWord(StringRef text) {
  words.push_back(text.str());
  return words.size() - 1;
}

std::vector<Id> Expansion::stepsInside(Id parent) const {
  std::vector<Id> inside;
  // The steps that follow those inside `parent` have an earlier parent.
  for (Id step = parent + 1;
       step < steps.size() && steps[step].parent + 1 >= parent + 1; ++step)
    if (steps[step].parent == parent)
      inside.push_back(step);
  return inside;
}

std::string Expansion::suffixOf(Id step) const {
  return step == noId ? ""
                      : suffixOf(steps[step].parent) + "." +
                            std::to_string(steps[step].number);
}

Id Expansion::stepBefore(Id step) const {
  while (step != noId && steps[step].number == 1)
    step = steps[step].parent;
  if (step == noId)
    return noId;
  Id before = step - 1;
  while (steps[before].parent != steps[step].parent)
    before = steps[before].parent;
  return before;
}

static void addRest(Expansion &expansion, Id parent, StringRef name,
                    StepStatus status) {
  InnerStep rest{.name = expansion.addWord(name),
                 .parent = parent,
                 .kind = InnerKind::Rest,
                 .status = status,
                 .endsLast = true};
  rest.number = expansion.stepsInside(parent).size() + 1;
  expansion.steps.push_back(rest);
}

void Expansion::endAs(const StepOutcome &outcome) {
  if (steps.empty())
    return;
  // From the outermost step to the last.
  SmallVector<Id> open;
  for (Id step = steps.size() - 1; step != noId; step = steps[step].parent)
    open.insert(open.begin(), step);
  auto hasEndedPass = [&](Id step) {
    return steps[step].status == StepStatus::Pending ||
           (steps[step].status == StepStatus::Failed && !outcome.succeeded());
  };
  ArrayRef<Id> culprits = ArrayRef(open).take_while(hasEndedPass);
  bool hasDied =
      !culprits.empty() && steps[culprits.back()].status == StepStatus::Pending;
  for (Id step : culprits) {
    steps[step].status = outcome.status;
    steps[step].endsLast = true;
  }
  if (hasDied && hasStepsInside(culprits.back()))
    addRest(*this, culprits.back(), "(the rest of the op)", outcome.status);
  else if (culprits.empty() && (isCut || !outcome.succeeded()))
    addRest(*this, noId, "(the rest of the pass)",
            outcome.succeeded() ? StepStatus::Unknown : outcome.status);
  else if (culprits.empty() && !outcome.failedChunks.empty())
    addRest(*this, noId, "(the chunks that failed are put back)",
            StepStatus::Unknown);
}

std::vector<StepGroup> groupSteps(const Expansion &expansion,
                                  ArrayRef<Id> steps) {
  llvm::MapVector<std::tuple<Id, Id, Id>, std::vector<Id>> byKey;
  for (Id id : steps) {
    const InnerStep &step = expansion.steps[id];
    byKey[{step.name, step.kind == InnerKind::Fold ? step.op : 0,
           step.function}]
        .push_back(id);
  }
  std::vector<StepGroup> groups;
  for (auto &[key, members] : byKey) {
    auto [name, op, function] = key;
    groups.push_back({name, op, function, std::move(members)});
  }
  std::ranges::stable_sort(groups, std::greater(), [](const StepGroup &group) {
    return group.steps.size();
  });
  return groups;
}

std::vector<Id> findRepetition(const Expansion &expansion, Id last) {
  constexpr size_t maxPeriod = 1000;
  std::vector<Id> all = expansion.stepsInside(expansion.steps[last].parent);
  ArrayRef<Id> steps = ArrayRef(all).take_front(expansion.steps[last].number);
  auto isAlike = [&](Id left, Id right) {
    auto keyOf = [&](Id id) {
      const InnerStep &step = expansion.steps[id];
      return std::tuple(step.name, step.op, step.root);
    };
    return keyOf(left) == keyOf(right);
  };
  for (size_t period = 1; period <= std::min(maxPeriod, steps.size() / 2);
       ++period)
    if (llvm::equal(steps.take_back(period),
                    steps.drop_back(period).take_back(period), isAlike))
      return steps.take_back(period).vec();
  return {};
}

} // namespace lens
