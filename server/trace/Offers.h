// Finds the passes that would change the IR at a step of a trace.

#ifndef LENS_SERVER_TRACE_OFFERS_H
#define LENS_SERVER_TRACE_OFFERS_H

#include "server/trace/StepRunner.h"

namespace lens {

struct Offer {
  /// With any options.
  std::string pass;
  PassEffect effect;
};

/// Tries likely passes on the result of `step`, which counts from 1. `onOffers`
/// hears all that are known, after each new one.
void findOffers(const StepRunner &runner, const Trace &trace, size_t step,
                function_ref<void(const std::vector<Offer> &)> onOffers);

} // namespace lens

#endif
