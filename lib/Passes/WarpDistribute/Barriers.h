#ifndef LENS_PASSES_WARPDISTRIBUTE_BARRIERS_H
#define LENS_PASSES_WARPDISTRIBUTE_BARRIERS_H

#include "lib/Passes/WarpDistribute/WarpDistribute.h"

namespace lens::warp {

/// The ops that stand where a warp op stood, and which every lane reaches.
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

/// Adds a barrier wherever two lanes might touch the same memory, one of them
/// to write it: within the span, and between it and the code around it.
void placeBarriers(const Span &span, mlir::Value laneId, mlir::Location loc,
                   mlir::OpBuilder &builder, const WarpCallbacks &callbacks);

} // namespace lens::warp

#endif
