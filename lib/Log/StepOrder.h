// A pass manager takes one function through all of its passes before the next.
// This sorts such runs into steps, each of one pass over all of its ops.

#ifndef LENS_LOG_STEPORDER_H
#define LENS_LOG_STEPORDER_H

#include "lib/Log/LogSteps.h"
#include "lib/Log/Targets.h"

namespace lens {

struct DraftStep : LoggedStep {
  std::vector<Replacement> replacements;
  size_t position = 0;
};

/// The nested steps between two dumps of the whole module.
class StepOrder {
public:
  /// The step, old or new, to which a run of a pass on `target` belongs. It
  /// comes after all earlier runs on that op, around it and inside it.
  DraftStep &place(const StepName &name, PassTarget &target);

  /// The targets must not be placed again.
  std::vector<std::unique_ptr<DraftStep>> take() {
    return std::exchange(steps, {});
  }

private:
  DraftStep &findOrInsert(const StepName &name, size_t earliest);

  std::vector<std::unique_ptr<DraftStep>> steps;
};

/// Null stands for none.
const DraftStep *laterOf(const DraftStep *left, const DraftStep *right);

} // namespace lens

#endif
