// Runs a step again, to look inside it.

#ifndef LENS_RUN_REPLAY_H
#define LENS_RUN_REPLAY_H

#include "lib/Run/Stepper.h"
#include "lib/Trace/Expansion.h"

namespace lens {

/// The stepper must have come to the step before. It is of no use afterwards.
/// The answer may come before the pass has ended, which it might never do.
void listInnerSteps(Stepper &stepper, size_t step, ExpandOptions options,
                    function_ref<void()> onProgress, OnPrinted onPrinted,
                    function_ref<void(Expansion)> onListed);

/// Prints the IR at each of the moments, which are in order. It ends early
/// after a moment in a conversion, or where the pass goes another way than it
/// did.
void printMoments(Stepper &stepper, size_t step, ArrayRef<Moment> moments,
                  OnPrinted onPrinted);

} // namespace lens

#endif
