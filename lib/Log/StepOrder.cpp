#include "lib/Log/StepOrder.h"

namespace lens {

/// A dump is never added to a step further back than this, so that reading a
/// log takes linear time.
constexpr size_t maxStepsBack = 2000;

const DraftStep *laterOf(const DraftStep *left, const DraftStep *right) {
  return !left || (right && right->position > left->position) ? right : left;
}

DraftStep &StepOrder::place(const StepName &name, PassTarget &target) {
  const DraftStep *last = target.lastStepWithin;
  for (const PassTarget *around = target.parent; around;
       around = around->parent)
    last = laterOf(last, around->lastStep);
  DraftStep &step = findOrInsert(
      name, std::max(last ? last->position + 1 : 0,
                     steps.size() - std::min(steps.size(), maxStepsBack)));
  target.lastStep = &step;
  for (PassTarget *around = &target; around; around = around->parent)
    around->lastStepWithin = laterOf(around->lastStepWithin, &step);
  return step;
}

DraftStep &StepOrder::findOrInsert(const StepName &name, size_t earliest) {
  // A log may leave out the runs that changed nothing.
  size_t position = steps.size();
  for (size_t index : llvm::seq(earliest, steps.size())) {
    const StepName &other = steps[index]->name;
    if (other.anchor != name.anchor)
      continue;
    if (other.pass == name.pass && other.options == name.options)
      return *steps[index];
    position = std::min(position, index);
  }
  steps.insert(steps.begin() + static_cast<ptrdiff_t>(position),
               std::make_unique<DraftStep>(
                   DraftStep{{name, {.status = StepStatus::Unchanged}}}));
  for (size_t index : llvm::seq(position, steps.size()))
    steps[index]->position = index;
  return *steps[position];
}

} // namespace lens
