// Rewrites a copy of a gpu.module into what the conversion patterns take.

#ifndef LENS_PASSES_MEMREFTOSPIRV_PREPARE_H
#define LENS_PASSES_MEMREFTOSPIRV_PREPARE_H

#include "lib/Passes/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace lens::storage {

/// Turns each memory space that has a known storage class into that.
void mapMemorySpaces(mlir::gpu::GPUModuleOp module, bool isOpenCL);

/// Lowers affine ops, rounded divisions, the forms of ops that upstream lacks
/// or gets wrong, and the buffers and arguments of a `gpu.func`. Vector loads
/// and stores become scalar ones, unless a pointer can be cast to a vector's.
llvm::LogicalResult lowerToPlainOps(mlir::gpu::GPUModuleOp module,
                                    const StorageTypeConverter &converter);

} // namespace lens::storage

#endif
