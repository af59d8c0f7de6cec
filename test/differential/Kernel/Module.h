// From a spirv.module to a binary that is known to be valid.

#ifndef LENS_TEST_DIFFERENTIAL_KERNEL_MODULE_H
#define LENS_TEST_DIFFERENTIAL_KERNEL_MODULE_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinOps.h"

namespace lens::differential {

void registerSPIRV(mlir::DialectRegistry &registry);

/// Finishes the first spirv.module in `parent` with upstream's passes,
/// serializes it, and has `spirv-val` check it for Vulkan. The binary that it
/// gives is for lavapipe, and its atomics have no order.
Expected<SmallVector<uint32_t, 0>> assemble(mlir::ModuleOp parent);

} // namespace lens::differential

#endif
