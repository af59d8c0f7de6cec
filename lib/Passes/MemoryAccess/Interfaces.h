// Op interfaces for indexed accesses to memory. See Interfaces.td.

#ifndef LENS_PASSES_MEMORYACCESS_INTERFACES_H
#define LENS_PASSES_MEMORYACCESS_INTERFACES_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/PatternMatch.h"

#include "lib/Passes/MemoryAccess/Interfaces.h.inc"

namespace lens {

/// Attaches the interfaces to upstream's ops, as their dialects are loaded.
void registerMemoryAccessModels(mlir::DialectRegistry &registry);

} // namespace lens

#endif
