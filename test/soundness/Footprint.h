// The elements that an access spans, as the definition of its op has them.

#ifndef LENS_TEST_SOUNDNESS_FOOTPRINT_H
#define LENS_TEST_SOUNDNESS_FOOTPRINT_H

#include "test/differential/Interpreter/Interpreter.h"

namespace lens::soundness {

struct Footprint {
  mlir::Value memref;
  differential::Indices start;
  /// Along the last dimensions. There may be more than the memref has.
  differential::Indices lengths;

  bool liesWithin(ArrayRef<int64_t> sizes) const;
};

/// Nothing if `op` is no load or store. Masks and padding are left out of
/// account, as they are by the verdict "in bounds".
std::optional<Footprint>
footprintOf(mlir::Operation *op, differential::Interpreter &in, int64_t vscale);

} // namespace lens::soundness

#endif
