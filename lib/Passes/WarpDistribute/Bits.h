// Numbers as plain bits, which is how they travel between lanes.

#ifndef LENS_PASSES_WARPDISTRIBUTE_BITS_H
#define LENS_PASSES_WARPDISTRIBUTE_BITS_H

#include "lib/Passes/ElementTypes.h"
#include "mlir/IR/Builders.h"

namespace lens::warp {

/// A number, or a vector of them, as signless integers of at least its width.
mlir::Value toBits(mlir::OpBuilder &builder, mlir::Location loc,
                   mlir::Value value, unsigned width);
mlir::Value fromBits(mlir::OpBuilder &builder, mlir::Location loc,
                     mlir::Value bits, mlir::Type type);

/// Whether the `shuffle` and `reduce` callbacks can be given such a scalar.
bool canShuffle(mlir::Type type);

/// The same, or a vector of such scalars.
bool fitsShuffles(mlir::Type type);

} // namespace lens::warp

#endif
