#ifndef LENS_RUN_TRIAL_H
#define LENS_RUN_TRIAL_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Trace/Step.h"
#include "mlir/IR/BuiltinOps.h"

namespace lens {

/// Runs a pipeline on copies of the modules, which are the chunks of one file.
/// Gives nothing if it fails, or if they print as they did.
std::optional<PassEffect> tryPipeline(const Pipeline &pipeline,
                                      ArrayRef<mlir::ModuleOp> modules);

} // namespace lens

#endif
