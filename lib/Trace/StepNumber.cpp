#include "lib/Trace/StepNumber.h"

namespace lens {

std::optional<StepNumber> StepNumber::parse(StringRef text) {
  if (text == "last")
    return StepNumber{{last}};
  StepNumber number;
  for (StringRef part : llvm::split(text, '.'))
    if (part.getAsInteger(10, number.path.emplace_back()))
      return std::nullopt;
  return number;
}

std::string StepNumber::str() const {
  return formatv("{0:$[.]}", llvm::make_range(path.begin(), path.end()));
}

StepNumber StepNumber::inner(size_t index) const {
  StepNumber number = *this;
  number.path.push_back(index);
  return number;
}

Expected<const TracedStep &> findStep(const Trace &trace,
                                      const StepNumber &number) {
  const TracedStep *step = nullptr;
  StepNumber parent;
  for (size_t index : number.path) {
    if (step && !step->inner)
      return createStringError("step " + parent.str() + " has no inner steps");
    const Trace &steps = step ? *step->inner : trace;
    if (index > steps.ended)
      return createStringError(
          "there is no result of step " + parent.inner(index).str() +
          ". The last step that ran is " + parent.inner(steps.ended).str());
    step = &steps.steps[index];
    parent.path.push_back(index);
  }
  return *step;
}

static bool haveSameOps(const TracedStep &left, const TracedStep &right) {
  return left.ir && right.ir && left.ir->ops().size() == right.ir->ops().size();
}

bool hasLinkedInnerSteps(const TracedStep &step, const TracedStep &previous) {
  return step.inner && haveSameOps(previous, step.inner->input()) &&
         (!step.outcome.succeeded() || haveSameOps(step, step.inner->latest()));
}

Expected<UnfoldedTrace> unfoldTo(const Trace &trace, const StepNumber &number) {
  if (Error error = findStep(trace, number).takeError())
    return error;
  UnfoldedTrace unfolded{trace, number.path.front()};
  std::vector<TracedStep> &steps = unfolded.trace.steps;
  std::vector<std::string> &numbers = unfolded.trace.numbers;
  for (size_t index : llvm::drop_begin(number.path)) {
    auto place = static_cast<ptrdiff_t>(unfolded.step);
    TracedStep parent = steps[place];
    if (place == 0 || !hasLinkedInnerSteps(parent, steps[place - 1]))
      return createStringError("the ops inside step " + number.str() +
                               " cannot be matched with those around it");
    for (size_t step : llvm::seq(numbers.size(), steps.size()))
      numbers.push_back(std::to_string(step));
    std::string prefix = numbers[place] + ".";
    steps.erase(std::next(steps.begin(), place));
    numbers.erase(std::next(numbers.begin(), place));
    for (size_t inner : llvm::seq_inclusive<size_t>(1, parent.inner->ended)) {
      ptrdiff_t at = place + static_cast<ptrdiff_t>(inner) - 1;
      steps.insert(std::next(steps.begin(), at), parent.inner->steps[inner]);
      numbers.insert(std::next(numbers.begin(), at),
                     prefix + std::to_string(inner));
      steps[at].outcome.isPartlyKnown |= parent.outcome.isPartlyKnown;
      steps[at].outcome.lacksInput |= parent.outcome.lacksInput;
    }
    unfolded.trace.ended += parent.inner->ended - 1;
    unfolded.step += index - 1;
  }
  return unfolded;
}

} // namespace lens
