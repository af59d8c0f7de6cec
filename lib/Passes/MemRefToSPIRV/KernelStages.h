// The stages of converting a gpu.module to SPIR-V, in their order.

#ifndef LENS_PASSES_MEMREFTOSPIRV_KERNELSTAGES_H
#define LENS_PASSES_MEMREFTOSPIRV_KERNELSTAGES_H

#include "lib/Passes/MemRefToSPIRV/MemRefToSPIRV.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace lens::storage {

// Prepare.cpp rewrites a copy of the module into what the patterns take.

/// Turns each memory space that has a known storage class into that.
void mapMemorySpaces(mlir::gpu::GPUModuleOp module, bool isOpenCL);

/// Lowers affine ops, rounded divisions, the forms of ops that upstream lacks
/// or gets wrong, and the buffers and arguments of a `gpu.func`. Vector loads
/// and stores become scalar ones, unless a pointer can be cast to a vector's.
llvm::LogicalResult lowerToPlainOps(mlir::gpu::GPUModuleOp module,
                                    const StorageTypeConverter &converter);

// ShaderRules.cpp checks the copy.

/// Reports what would convert, but to a shader that Vulkan rejects.
llvm::LogicalResult checkShaderRules(mlir::gpu::GPUModuleOp module,
                                     const StorageTypeConverter &converter);

/// Whether `op` passes, returns or chooses a buffer in a way that a shader may
/// only with variable pointers.
bool needsVariablePointers(mlir::Operation *op);

// Corrections.cpp mends what upstream gets wrong.

/// These take priority over upstream's for `arith.remsi`, and for
/// `arith.select` on vectors.
void populateCorrectedPatterns(const mlir::TypeConverter &converter,
                               mlir::RewritePatternSet &patterns);

/// Corrects what upstream's patterns have left weak or invalid in `module`, or
/// what `spirv-update-vce` would make invalid.
void correct(mlir::spirv::ModuleOp module, mlir::spirv::TargetEnvAttr target);

/// Makes `spirv-update-vce` keep the capability `VariablePointers`, by an
/// unused load that needs it. Call it before `correct`. It does not work on
/// every target.
void declareVariablePointers(mlir::spirv::ModuleOp module);
bool canDeclareVariablePointers(mlir::spirv::TargetEnvAttr target);

} // namespace lens::storage

#endif
