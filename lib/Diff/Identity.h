// Matches the lines of two listings by the observed links between their ops.

#ifndef LENS_DIFF_IDENTITY_H
#define LENS_DIFF_IDENTITY_H

#include "lib/Diff/Diff.h"

namespace lens {

/// An op goes with itself, or with the erased op from which it was rebuilt
/// under the same name. What is decided inside an op that stays in place does
/// not depend on anything outside it.
LineMatches matchByIdentity(const KeyedListing &before,
                            const KeyedListing &after,
                            ArrayRef<OpLink> opsBefore,
                            const Provenance &provenance);

} // namespace lens

#endif
