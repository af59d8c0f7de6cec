#include "server/cli/StepFilter.h"
#include "lib/Diff/Excerpt.h"
#include "lib/Syntax/Functions.h"

namespace lens {

std::optional<FilteredStep> StepFilter::apply(const TracedStep &step) const {
  FilteredStep filtered{step.outcome.status};
  if (step.ir && function.empty()) {
    if (!step.outcome.lacksOps)
      filtered.ops = step.counts.ops;
    filtered.changes = step.counts.changes;
    if (withRows && step.outcome.status != StepStatus::Unchanged)
      filtered.rows = step.diff()->rows;
  } else if (step.ir) {
    std::optional<FunctionSummary> found =
        functionNamed(*step.listing(), function);
    filtered.ops = found ? found->ops + 1 : 0;
    Excerpt excerpt(*step.diff(), function);
    filtered.changes = excerpt.counts();
    if (filtered.status == StepStatus::Changed &&
        findHunks(excerpt.rows).empty())
      filtered.status = StepStatus::Unchanged;
    if (step.outcome.isPartlyKnown)
      filtered.status = StepStatus::Unknown;
    if (withRows)
      filtered.rows = std::move(excerpt.rows);
  } else if (!function.empty() && filtered.status == StepStatus::Changed) {
    filtered.status = StepStatus::Unknown;
  }
  if (step.outcome.isPartlyKnown)
    filtered.changes.reset();
  if (step.outcome.succeeded() && step.outcome.isFailure())
    filtered.status = StepStatus::Failed;
  if (onlyChanged && step.outcome.failedChunks.empty() &&
      filtered.status == StepStatus::Unchanged)
    return std::nullopt;
  return filtered;
}

} // namespace lens
