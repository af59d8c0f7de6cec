// The facts that a value's type gives, with no analysis.

#ifndef LENS_BOUNDS_TYPES_H
#define LENS_BOUNDS_TYPES_H

#include "lib/Assist/Facts.h"
#include "lib/Document/ParsedSlice.h"

namespace lens {

/// This is quick, and needs no valid IR.
Facts describeTypes(ArrayRef<NamedValue> values);

/// Tells the user what a warp op means by that pair of types. Empty if it means
/// nothing.
std::string describeDistribution(mlir::Type whole, mlir::Type share);

} // namespace lens

#endif
