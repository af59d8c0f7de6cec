// What the writers of accesses share.
//
// Each `write...` function returns false, before it has written anything, if
// its op does not suit the view. Those that take `isWrite` serve a pair of ops.

#ifndef LENS_TEST_DIFFERENTIAL_GENERATOR_ACCESSES_H
#define LENS_TEST_DIFFERENTIAL_GENERATOR_ACCESSES_H

#include "test/differential/Generator/View.h"

namespace lens::differential {

/// For each dimension, the indices at which an access may start.
using Starts = SmallVector<Range, 4>;

/// The starts that keep a slice along the last dimensions inside the view.
Starts startsFor(const View &view, ArrayRef<int64_t> shape = {});
/// The view's name, with indices from among the starts.
std::string subscript(Writer &out, const View &view, Starts starts);
/// An extent that fits into `size`, unless that is 0.
int64_t pickExtent(Writer &out, int64_t size);
/// Writes an op, and observes its result if it has one.
bool finish(Writer &out, StringRef op, const Twine &rest,
            mlir::Type result = {});

bool writeMatrix(Writer &out, const View &view, bool isWrite);
bool writeNVGPU(Writer &out, const View &view, bool isWrite);

} // namespace lens::differential

#endif
