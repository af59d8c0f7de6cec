#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/OpenWarp.h"
#include "lib/Passes/WarpDistribute/WarpPattern.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace lens::warp {

bool isolatesLanes(Region &region, OpenWarp &warp) {
  Block *block = &region.front();
  return !warp.site.allowsBarrier(block) && !warp.site.allowsShuffle(block);
}

static bool isPlainAccess(Value memref) {
  Type element = getElementTypeOrSelf(memref);
  return isa<MemRefType>(memref.getType()) && !isa<VectorType>(element) &&
         !isPackedInVectors(element);
}

static bool isLaneLocal(Operation *op, OpenWarp &warp) {
  if (llvm::errorToBool(checkVectorTypes(op)) ||
      llvm::errorToBool(warp.checkIsNotPinned(op)))
    return false;
  if (isa<scf::ForOp, scf::IfOp>(op))
    return llvm::all_of(op->getResultTypes(), fitsShuffles);
  if (isa<memref::LoadOp, vector::LoadOp, vector::TransferReadOp>(op))
    return isPlainAccess(op->getOperand(0));
  if (isa<vector::StoreOp, vector::TransferWriteOp>(op))
    return isPlainAccess(op->getOperand(1)) &&
           warp.chooseLayout(op->getOperand(0)).shareCount() == warp.size;
  if (op->hasTrait<OpTrait::Elementwise>())
    return isMemoryEffectFree(op) && !isLaneDependent(op);
  // A scalar is taken out of a vector by a shuffle.
  if (isa<vector::ExtractOp>(op))
    return isa<VectorType>(op->getResult(0).getType());
  return isScalarCode(op) ||
         isa<arith::ConstantOp, scf::YieldOp, vector::BroadcastOp,
             vector::ConstantMaskOp, vector::CreateMaskOp,
             vector::ExtractStridedSliceOp, vector::InsertOp,
             vector::InsertStridedSliceOp, vector::ShapeCastOp, vector::StepOp,
             vector::TransposeOp>(op);
}

Error checkIsLaneLocal(Operation *op, OpenWarp &warp) {
  // Before a loop or branch that leaves, the lanes can still fetch its inputs.
  auto isAvailable = [&](Value operand) {
    return op != warp.op || !warp.op.isDefinedOutsideOfRegion(operand) ||
           operand == warp.site.laneId || warp.isUniform(operand);
  };
  Operation *obstacle = findOp(op, [&](Operation *nested) {
    return nested != op && nested != warp.op.getTerminator() &&
           !warp.isDead(nested) &&
           !(isLaneLocal(nested, warp) &&
             llvm::all_of(nested->getOperands(), isAvailable));
  });
  if (!obstacle)
    return Error::success();
  return because("lanes would have to exchange values for '{0}', but {1}",
                 obstacle->getName(),
                 toString(warp.site.checkShuffle(&op->getRegion(0).front())));
}

} // namespace lens::warp
