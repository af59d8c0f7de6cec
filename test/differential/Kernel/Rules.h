// The rules of Vulkan that neither spirv-val nor lavapipe enforces.

#ifndef LENS_TEST_DIFFERENTIAL_KERNEL_RULES_H
#define LENS_TEST_DIFFERENTIAL_KERNEL_RULES_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinOps.h"

namespace lens::differential {

/// Describes an op in `after` that another device may run wrongly. Empty if
/// there is none.
std::string findBrokenRule(mlir::ModuleOp before, mlir::ModuleOp after);

} // namespace lens::differential

#endif
