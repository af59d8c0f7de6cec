#ifndef LENS_PASSES_MEMREFTOSPIRV_TARGET_H
#define LENS_PASSES_MEMREFTOSPIRV_TARGET_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

namespace lens::storage {

/// The target that `op` itself names, among a gpu.module's targets or
/// otherwise.
inline mlir::spirv::TargetEnvAttr ownTargetOf(mlir::Operation *op) {
  using mlir::spirv::TargetEnvAttr;
  if (auto module = llvm::dyn_cast<mlir::gpu::GPUModuleOp>(op);
      module && module.getTargetsAttr())
    for (mlir::Attribute target : module.getTargetsAttr())
      if (auto own = llvm::dyn_cast<TargetEnvAttr>(target))
        return own;
  return op->getAttrOfType<TargetEnvAttr>(mlir::spirv::getTargetEnvAttrName());
}

/// The nearest target around `op`, or else MLIR's default, which allows very
/// little.
inline mlir::spirv::TargetEnvAttr targetOf(mlir::Operation *op) {
  for (mlir::Operation *around = op; around; around = around->getParentOp())
    if (mlir::spirv::TargetEnvAttr target = ownTargetOf(around))
      return target;
  return mlir::spirv::getDefaultTargetEnv(op->getContext());
}

} // namespace lens::storage

#endif
