#ifndef LENS_PASSES_MEMREFTOSPIRV_CORRECTIONS_H
#define LENS_PASSES_MEMREFTOSPIRV_CORRECTIONS_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace lens::storage {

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
