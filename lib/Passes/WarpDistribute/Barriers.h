#ifndef LENS_PASSES_WARPDISTRIBUTE_BARRIERS_H
#define LENS_PASSES_WARPDISTRIBUTE_BARRIERS_H

#include "lib/Passes/WarpDistribute/WarpSite.h"

namespace lens::warp {

/// The ops that have replaced a warp op. Every lane reaches them.
struct Span {
  explicit Span(mlir::Operation *warp)
      : block(warp->getBlock()), before(warp->getPrevNode()),
        after(warp->getNextNode()) {}

  llvm::iterator_range<mlir::Block::iterator> ops() const {
    return {before ? std::next(before->getIterator()) : block->begin(),
            after ? after->getIterator() : block->end()};
  }

  mlir::Block *block;
  /// Either is null at the end of the block.
  mlir::Operation *before;
  mlir::Operation *after;
};

/// The accesses in the site's region that would need a barrier if all lanes
/// made them, where none is safe. Each comes with the reason.
DenseMap<mlir::Operation *, std::string> findPinnedAccesses(WarpSite &site);

/// Adds a barrier wherever two lanes might touch the same memory, one of them
/// to write it: within the span, and between it and the code around it.
void placeBarriers(const Span &span, WarpSite &site, mlir::Location loc,
                   mlir::OpBuilder &builder);

/// Where barriers must go once only lane 0 runs the site's op. If
/// `maySplitBranches`, one may be in a block that `splitBranches` can move it
/// out of.
Expected<SmallVector<mlir::OpBuilder::InsertPoint, 2>>
planBarriers(WarpSite &site, bool maySplitBranches);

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
