#ifndef LENS_TRACE_PASSEFFECT_H
#define LENS_TRACE_PASSEFFECT_H

#include "lib/Syntax/Listing.h"
#include "lib/Trace/Step.h"

namespace lens {

/// Adds what a pass has done to one chunk. `effect` stays absent for as long as
/// each chunk prints as it did.
void addEffect(const Listing &before, std::string after,
               std::optional<PassEffect> &effect);

} // namespace lens

#endif
