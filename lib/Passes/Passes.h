// Our passes, and the patterns that they are made of. See docs/passes.md.

#ifndef LENS_PASSES_PASSES_H
#define LENS_PASSES_PASSES_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace mlir {
class RewritePatternSet;
} // namespace mlir

namespace lens {

#define GEN_PASS_DECL
#include "lib/Passes/Passes.h.inc"

#define GEN_PASS_REGISTRATION
#include "lib/Passes/Passes.h.inc"

// These need the affine, arith and memref dialects to be loaded, and
// `registerMemoryAccessModels`. They work with the greedy and the walk driver.
void populateFoldMemRefAliasPatterns(mlir::RewritePatternSet &patterns);
void populateFlattenMemRefPatterns(mlir::RewritePatternSet &patterns);

} // namespace lens

#endif
