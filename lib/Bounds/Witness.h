// A bound can be loose, so it never proves that an access goes wrong. A warning
// needs an execution: values for the counters around the access, with which all
// conditions on the way hold, and the index is out of range.

#ifndef LENS_BOUNDS_WITNESS_H
#define LENS_BOUNDS_WITNESS_H

#include "lib/Bounds/Analysis.h"

namespace lens::bounds {

struct Witness {
  const Coverage *coverage;
  Wide index;
  Wide size;
  /// The counters, and the function's inputs that were needed.
  SmallVector<std::pair<VarId, Wide>> choices;
};

/// Gives nothing if only some inputs of the function make the access go wrong,
/// since its callers may never pass those.
std::optional<Witness> findWitness(const Analysis &analysis,
                                   mlir::Operation *access);

} // namespace lens::bounds

#endif
