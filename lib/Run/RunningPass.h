// Tells which pass is at work, since one pass may run others.

#ifndef LENS_RUN_RUNNINGPASS_H
#define LENS_RUN_RUNNINGPASS_H

#include "lib/Support/LLVM.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace lens {

/// Takes the context's one action handler.
void watchRunningPasses(mlir::MLIRContext &context);

/// The innermost running pass, if another pass has started it; or else empty.
/// Safe on another thread while that pass is blocked.
StringRef runningInnerPass();

} // namespace lens

#endif
