#ifndef LENS_PASSES_WARPDISTRIBUTE_SPLITBRANCHES_H
#define LENS_PASSES_WARPDISTRIBUTE_SPLITBRANCHES_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/Builders.h"

namespace lens::warp {

/// Ends the side of an `scf.if` whose results nobody reads.
void yieldPoison(mlir::OpBuilder &builder, mlir::Location loc,
                 mlir::TypeRange types);

/// For each barrier, the block that it has to move out to.
using BarrierMoves = DenseMap<mlir::Operation *, mlir::Block *>;

/// Moves barriers out of the `scf.if` ops around them. The code before a
/// barrier goes into an `scf.if` of its own, with the same condition.
void splitBranches(mlir::Operation *root, const BarrierMoves &moves);

} // namespace lens::warp

#endif
