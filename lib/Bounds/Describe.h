#ifndef LENS_BOUNDS_DESCRIBE_H
#define LENS_BOUNDS_DESCRIBE_H

#include "lib/Bounds/Facts.h"
#include "lib/Document/ParsedSlice.h"

namespace lens {

/// The names and types of `values`, which is quick, and needs no valid IR.
std::vector<ValueFacts> describeTypes(ArrayRef<NamedValue> values);

/// Adds bounds to the `facts` of `values`, whose IR must be valid.
void addBounds(ArrayRef<NamedValue> values,
               llvm::MutableArrayRef<ValueFacts> facts);

} // namespace lens

#endif
