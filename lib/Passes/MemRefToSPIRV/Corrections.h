#ifndef LENS_PASSES_MEMREFTOSPIRV_CORRECTIONS_H
#define LENS_PASSES_MEMREFTOSPIRV_CORRECTIONS_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace lens::storage {

/// Corrects what upstream's patterns have left weak or invalid in `module`, or
/// what `spirv-update-vce` would make invalid.
void correct(mlir::spirv::ModuleOp module, mlir::spirv::TargetEnvAttr target);

} // namespace lens::storage

#endif
