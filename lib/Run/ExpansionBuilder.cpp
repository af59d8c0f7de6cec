#include "lib/Run/ExpansionBuilder.h"

using namespace mlir;

namespace lens {

void OpChanges::create(Operation *op) {
  made[op] = {created++, op->getName().getStringRef()};
}

void OpChanges::destroy(Operation *op, bool isRemoval) {
  if (!made.erase(op) && isRemoval)
    removed.emplace_back(op, op->getName().getStringRef());
}

void OpChanges::append(const OpChanges &later) {
  for (auto [op, name] : later.removed)
    if (!made.erase(op))
      removed.emplace_back(op, name);
  for (auto [op, entry] : later.made)
    made[op] = {created + entry.first, entry.second};
  created += later.created;
}

Id ExpansionBuilder::tallyOf(ArrayRef<StringRef> names) {
  llvm::SmallMapVector<Id, unsigned, 8> counts;
  for (StringRef name : names)
    ++counts[words.add(name)];
  auto [known, isNew] = tallyIds.try_emplace(
      Tally(counts.begin(), counts.end()), expansion.tallies.size());
  if (isNew)
    expansion.tallies.push_back(known->first);
  return known->second;
}

void ExpansionBuilder::setTallies(InnerStep &step, const OpChanges &changes) {
  auto made = llvm::to_vector(llvm::make_second_range(changes.made));
  llvm::sort(made);
  step.made = tallyOf(llvm::to_vector(llvm::make_second_range(made)));
  // An op is destroyed after the ops inside it.
  step.removed = tallyOf(
      llvm::to_vector(llvm::reverse(llvm::make_second_range(changes.removed))));
}

InnerStep *ExpansionBuilder::lastInside() {
  std::vector<InnerStep> &steps = expansion.steps;
  Id last = steps.size() - 1;
  while (last != current && steps[last].parent != current)
    last = steps[last].parent;
  return last == current ? nullptr : &steps[last];
}

Id ExpansionBuilder::add(InnerStep step, const OpChanges &changes) {
  const InnerStep *before = lastInside();
  step.parent = current;
  step.isOnCopy |= current != noId && expansion.steps[current].isOnCopy;
  step.number = before ? before->number + 1 : 1;
  setTallies(step, changes);
  expansion.steps.push_back(step);
  return expansion.steps.size() - 1;
}

Id ExpansionBuilder::open(InnerStep step) { return current = add(step, {}); }

InnerStep &ExpansionBuilder::close(Moment end, StepStatus ownStatus,
                                   const OpChanges &own) {
  InnerStep &step = expansion.steps[current];
  step.status = ownStatus;
  for (Id id : expansion.stepsInside(current))
    if (StepStatus inner = expansion.steps[id].status;
        inner != StepStatus::Unchanged && step.status != StepStatus::Changed)
      step.status = inner;
  step.end = end;
  setTallies(step, own);
  current = step.parent;
  return step;
}

void ExpansionBuilder::dropStepsAfter(Moment moment) {
  std::vector<InnerStep> &steps = expansion.steps;
  while (!steps.empty() && steps.back().end.number > moment.number)
    steps.pop_back();
}

} // namespace lens
