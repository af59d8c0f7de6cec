// Questions to upstream's ValueBounds, kept away from the models that are wrong
// or crash, and from chains so long that every value would cost the whole file.

#ifndef LENS_BOUNDS_RELATIONS_H
#define LENS_BOUNDS_RELATIONS_H

#include "lib/Support/LLVM.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

namespace lens {

using Variable = mlir::ValueBoundsConstraintSet::Variable;

std::optional<int64_t> lowerBoundOf(const Variable &variable);
std::optional<int64_t> upperBoundOf(const Variable &variable);

/// Only such a map may be put into a `Variable`.
bool dividesOnlyByPositiveConstants(mlir::AffineMap map);

inline bool isUnsignedLoop(mlir::Operation *op) {
  return op->hasAttr("unsignedCmp");
}

/// An expression over scalars.
struct Formula {
  mlir::AffineMap map;
  SmallVector<mlir::Value> operands;
};

/// What a dynamic size equals, if only scalars are needed to say so.
std::optional<Formula> formulaOfSize(mlir::Value shaped, int64_t dim);

/// The source and dimension of a `dim` op, if that is a constant within rank.
std::optional<std::pair<mlir::Value, int64_t>> sizeReadBy(mlir::Value scalar);

} // namespace lens

#endif
