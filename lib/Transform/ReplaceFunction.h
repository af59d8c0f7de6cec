// Keeps only one function's changes, of all that a pipeline did to a module.

#ifndef LENS_TRANSFORM_REPLACEFUNCTION_H
#define LENS_TRANSFORM_REPLACEFUNCTION_H

#include "lib/Edit/Transformed.h"
#include "mlir/IR/Operation.h"

namespace lens {

/// Moves `current` into the place of `old`, which is in a copy of the input,
/// with the new symbols that it needs and the attributes of the modules around
/// it. `isHidden` tells the symbols that the copy lacks. With
/// `EditScope::Module`, the copy is left in no useful state.
EditScope replaceFunction(mlir::Operation *current, mlir::Operation *old,
                          function_ref<bool(StringRef)> isHidden);

} // namespace lens

#endif
