#ifndef LENS_PASSES_ELEMENTTYPES_H
#define LENS_PASSES_ELEMENTTYPES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace lens {

/// Whether a vector of such elements is packed more tightly than a memref is.
inline bool isPackedInVectors(mlir::Type element) {
  return element.isIntOrFloat() &&
         (element.getIntOrFloatBitWidth() < 8 ||
          !llvm::isPowerOf2_32(element.getIntOrFloatBitWidth()));
}

/// Of an integer, index or float, or of a vector's. An index has 64.
inline unsigned bitsIn(mlir::Type type) {
  mlir::Type element = mlir::getElementTypeOrSelf(type);
  return element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
}

/// `element`, or a vector of them if `type` is a vector.
inline mlir::Type withElements(mlir::Type type, mlir::Type element) {
  auto vector = llvm::dyn_cast<mlir::VectorType>(type);
  return vector ? vector.clone(element) : element;
}

inline mlir::Type withIntegers(mlir::Type type, unsigned width) {
  return withElements(type, mlir::IntegerType::get(type.getContext(), width));
}

/// The vector's shape, in which a scalable dimension is dynamic.
inline llvm::SmallVector<int64_t> lengthsOf(mlir::VectorType vector) {
  llvm::SmallVector<int64_t> lengths;
  for (auto [length, isScalable] :
       llvm::zip_equal(vector.getShape(), vector.getScalableDims()))
    lengths.push_back(isScalable ? mlir::ShapedType::kDynamic : length);
  return lengths;
}

} // namespace lens

#endif
