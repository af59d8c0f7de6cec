#ifndef LENS_PASSES_MEMREFTOSPIRV_SHADERRULES_H
#define LENS_PASSES_MEMREFTOSPIRV_SHADERRULES_H

#include "lib/Passes/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace lens::storage {

/// Reports what would convert, but to a shader that Vulkan rejects.
llvm::LogicalResult checkShaderRules(mlir::gpu::GPUModuleOp module,
                                     const StorageTypeConverter &converter);

/// Whether `op` passes, returns or chooses a buffer in a way that a shader may
/// only with variable pointers.
bool needsVariablePointers(mlir::Operation *op);

} // namespace lens::storage

#endif
