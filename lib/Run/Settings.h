// Applies the flags of a pipeline that are not passes.

#ifndef LENS_RUN_SETTINGS_H
#define LENS_RUN_SETTINGS_H

#include "lib/Pipeline/Pipeline.h"
#include "mlir/IR/OperationSupport.h"

namespace lens {

/// Fails with a `PipelineError` for a value that its flag does not take.
Expected<mlir::OpPrintingFlags> printingFlagsOf(const Pipeline &pipeline);

/// Loads the dialects of any `--irdl-file`, or emits an error.
bool loadIRDLDialects(const Pipeline &pipeline, mlir::MLIRContext &context);

} // namespace lens

#endif
