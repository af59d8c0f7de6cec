// Writes and reads checkpoints, and cuts a module down to what must be rerun.

#ifndef LENS_RUN_RESTORE_H
#define LENS_RUN_RESTORE_H

#include "lib/Trace/Checkpoint.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"

namespace lens {

/// Empty if the module cannot be written.
std::string writeCheckpoint(mlir::ModuleOp module,
                            mlir::FallbackAsmResourceMap &resources);

/// Null on failure. The locations in `file` follow its edits.
mlir::OwningOpRef<mlir::ModuleOp> assemble(const Assembly &assembly,
                                           StringRef file,
                                           const mlir::ParserConfig &config);

/// Leaves the members that have one of `symbols`, and what a pass on those may
/// look at: the declarations of the functions that they name, and all of any
/// other symbol.
void narrowTo(mlir::ModuleOp module, ArrayRef<std::string> symbols);

} // namespace lens

#endif
