#ifndef LENS_PASSES_ELEMENTTYPES_H
#define LENS_PASSES_ELEMENTTYPES_H

#include "mlir/IR/BuiltinTypes.h"

namespace lens {

/// Whether a vector of such elements is packed more tightly than a memref is.
inline bool isPackedInVectors(mlir::Type element) {
  return element.isIntOrFloat() &&
         (element.getIntOrFloatBitWidth() < 8 ||
          !llvm::isPowerOf2_32(element.getIntOrFloatBitWidth()));
}

/// A signless integer, or a vector of them if `type` is a vector.
inline mlir::Type withIntegers(mlir::Type type, unsigned width) {
  auto integer = mlir::IntegerType::get(type.getContext(), width);
  if (auto vector = llvm::dyn_cast<mlir::VectorType>(type))
    return vector.clone(integer);
  return integer;
}

} // namespace lens

#endif
