#ifndef LENS_BOUNDS_DESCRIBE_H
#define LENS_BOUNDS_DESCRIBE_H

#include "lib/Assist/Facts.h"
#include "lib/Document/ParsedSlice.h"

namespace lens {

/// All that can be known of what the slice owns, which must be valid. Nothing
/// is assumed about the callers of a function.
Facts analyzeBounds(const ParsedSlice &slice);

// In Types.cpp: the facts that a value's type gives, with no analysis.

/// This is quick, and needs no valid IR.
Facts describeTypes(ArrayRef<NamedValue> values);

/// Tells the user what a warp op means by that pair of types. Empty if it means
/// nothing.
std::string describeDistribution(mlir::Type whole, mlir::Type share);

} // namespace lens

#endif
