#ifndef LENS_PASSES_MEMORYACCESS_SUBVIEWS_H
#define LENS_PASSES_MEMORYACCESS_SUBVIEWS_H

#include "lib/Support/LLVM.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace lens {

/// For each dimension of the result, the dimension of the source that it is.
/// Upstream's `getDroppedDims` picks the wrong ones when strides are dynamic.
SmallVector<unsigned> keptDimsOf(mlir::memref::SubViewOp subview);

} // namespace lens

#endif
