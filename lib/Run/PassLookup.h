#ifndef LENS_RUN_PASSLOOKUP_H
#define LENS_RUN_PASSLOOKUP_H

#include "lib/Pipeline/Pipeline.h"
#include "mlir/Pass/Pass.h"

namespace lens {

/// The pass that `call` names, or those of the registered pipeline, made for
/// running on `anchor`. Passes that are nested further come inside adaptors.
/// Fails with a `PipelineError` that suggests the nearest name.
Expected<std::vector<std::unique_ptr<mlir::Pass>>>
createPasses(const PassCall &call, StringRef anchor);

/// The textual form of a pass or an adaptor, with all options.
std::string spell(mlir::Pass &pass);

} // namespace lens

#endif
