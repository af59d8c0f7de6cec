#include "lib/Passes/WarpDistribute/WarpSite.h"
#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/ThreadIds.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace lens::warp {

static thread_local WarpSite *innermostSite = nullptr;

WarpSite::WarpSite(WarpOp op, const WarpCallbacks &callbacks)
    : op(op), laneId(op.getLaneid()), size(op.getWarpSize()),
      callbacks(callbacks),
      convergence(Convergence::innermost() ? *Convergence::innermost()
                                           : ownConvergence.emplace(op)),
      workgroup(convergence.workgroupOf(bodyAround(op))),
      outer(std::exchange(innermostSite, this)), body(bodyAround(op)),
      subgroupLimit(workgroup.minSubgroupSize) {
  inspectLaneId();
}

WarpSite::~WarpSite() { innermostSite = outer; }

WarpSite *WarpSite::innermost() { return innermostSite; }

/// An id that cannot be evaluated is taken to be in order.
void WarpSite::inspectLaneId() {
  bool isOneWarp = workgroup.isOneWarp(size);
  LaneOrder order = convergence.laneOrderOf(op);
  areLanesInOrder = order != LaneOrder::Other;
  startsSubgroup = isOneWarp || order == LaneOrder::FirstWarpOnly ||
                   workgroup.maxSubgroupSize == size;
  if (auto own = laneId.getDefiningOp<gpu::LaneIdOp>()) {
    startsSubgroup = true;
    areLanesInOrder = isOneWarp || llvm::isPowerOf2_64(size);
    if (std::optional<APInt> bound = own.getUpperBound();
        bound && bound->ult(size))
      subgroupLimit = bound->getZExtValue();
  }
}

Error WarpSite::checkLanesAreInOrder() const {
  if (areLanesInOrder)
    return Error::success();
  return because("its lane id is not the thread's number in the block, modulo "
                 "{0}; compute it so",
                 size);
}

Error WarpSite::checkFitsDevice() const {
  if (convergence.divergenceOf(op->getBlock(), size).isOnLaneZero)
    return because("its function is called from inside another warp op, where "
                   "only lane 0 runs");
  if (!hasDefaultShuffles(callbacks) || !hasDefaultAllocation(callbacks))
    return Error::success();
  if (subgroupLimit > 0 && subgroupLimit < size)
    return because("a warp of {0} lanes does not fit the device's subgroups of "
                   "{1}; use a warp size of at most {1}",
                   size, subgroupLimit);
  return workgroup.isOneWarp(size) ? Error::success() : checkLanesAreInOrder();
}

Error WarpSite::checkBarrier(Block *block) const {
  StringAttr reason = convergence.divergenceOf(block, size).inWorkgroup;
  if (!reason || !hasDefaultBarrier(callbacks))
    return Error::success();
  return because("no workgroup barrier is safe, since {0}", reason.getValue());
}

Error WarpSite::checkShuffle(Block *block) const {
  if (!hasDefaultShuffles(callbacks))
    return Error::success();
  if (Error objection = checkLanesAreInOrder())
    return objection;
  if (int64_t most = subgroupLimit > 0 ? subgroupLimit : largestSubgroup;
      size > most)
    return because("a shuffle reaches at most {0} lanes; use a smaller warp",
                   most);
  if (startsSubgroup)
    return Error::success();
  if (!llvm::isPowerOf2_64(size))
    return because("a warp of {0} lanes may span two subgroups; use a power of "
                   "two, or state a block size of one warp",
                   size);
  StringAttr reason = convergence.divergenceOf(block, size).inSubgroup;
  if (!reason)
    return Error::success();
  return because("no shuffle is safe, since warps of {0} lanes share a "
                 "subgroup and {1}; use warps as large as the subgroup",
                 size, reason.getValue());
}

Error WarpSite::checkAllocation() const {
  if (!hasDefaultAllocation(callbacks))
    return Error::success();
  if (!globals && !isa<gpu::GPUFuncOp, gpu::LaunchOp>(body))
    return because("its buffer would be a global, which a pass on one function "
                   "cannot add; run the pass on the module");
  return workgroup.isOneWarp(size) ? Error::success() : checkLanesAreInOrder();
}

Block *WarpSite::barrierBlockAround(Block *block) const {
  while (!allowsBarrier(block)) {
    if (!isa<scf::IfOp>(block->getParentOp()))
      return nullptr;
    block = block->getParentOp()->getBlock();
  }
  return block;
}

} // namespace lens::warp
