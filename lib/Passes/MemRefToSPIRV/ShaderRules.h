#ifndef LENS_PASSES_MEMREFTOSPIRV_SHADERRULES_H
#define LENS_PASSES_MEMREFTOSPIRV_SHADERRULES_H

#include "lib/Passes/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace lens::storage {

/// Reports what would convert, but to a shader that Vulkan rejects.
llvm::LogicalResult checkShaderRules(mlir::gpu::GPUModuleOp module,
                                     const StorageTypeConverter &converter);

} // namespace lens::storage

#endif
