#include "lib/Passes/WarpDistribute/WarpPattern.h"

using namespace mlir;

namespace lens::warp {

LogicalResult WarpPattern::matchAndRewrite(Operation *op,
                                           PatternRewriter &rewriter) const {
  bool isOnWarpOp = isa<WarpOp>(op) && getRootKind();
  auto rewriteIn = [&](OpenWarp &warp) {
    if (!isOnWarpOp)
      if (Error objection = warp.checkOpsMayLeave())
        return decline(op, std::move(objection), rewriter);
    rewriter.setInsertionPointAfter(warp.op);
    if (Error objection = rewrite(op, warp))
      return decline(op, std::move(objection), rewriter);
    warp.isChanged = true;
    return success();
  };
  auto owner = isOnWarpOp ? cast<WarpOp>(op) : op->getParentOfType<WarpOp>();
  if (!owner || op->hasTrait<OpTrait::IsTerminator>())
    return failure();
  if (!isOnWarpOp && op->getParentOp() != owner)
    return decline(op,
                   because("it is inside '{0}', which stays on lane 0",
                           op->getParentOp()->getName()),
                   rewriter);
  if (OpenWarp *open = OpenWarp::innermost(); open && open->op == owner)
    return rewriteIn(*open);
  if (Error objection = OpenWarp::checkCanOpen(owner, callbacks))
    return decline(op, std::move(objection), rewriter);
  OpenWarp warp(owner, rewriter, callbacks);
  return rewriteIn(warp);
}

Error checkVectorTypes(Operation *op) {
  for (Type type :
       llvm::concat<Type>(op->getResultTypes(), op->getOperandTypes()))
    if (Error objection = checkVectorType(type))
      return objection;
  return Error::success();
}

/// Such an op is copied out for all lanes, and also stays for its users on lane
/// 0.
static bool isWorthRepeating(Operation *op, OpenWarp &warp) {
  if (op->getNumRegions() > 0 || !isMemoryEffectFree(op) ||
      warp.layoutsWanted(op->getResults()).empty())
    return false;
  return !llvm::all_of(op->getResultTypes(), isPlainData) ||
         llvm::none_of(op->getOperands(),
                       [&](Value operand) { return warp.isInside(operand); });
}

Error checkCanPass(Operation *op, OpenWarp &warp) {
  if (!op->use_empty() && !isWorthRepeating(op, warp))
    return because("its result is used by '{0}', which stays on lane 0",
                   op->user_begin()->getName());
  Operation *later = warp.footprintAfter(op).findConflict(Footprint(op));
  if (!later)
    return Error::success();
  return because("it cannot pass '{0}', which stays on lane 0 and {1}",
                 later->getName(),
                 hasOpaqueEffects(later) ? "has unknown effects"
                                         : "may touch the same memory");
}

Error checkCanShare(Value value, OpenWarp &warp) {
  if (Error objection = checkVectorType(value.getType()))
    return objection;
  if (warp.canShare(value))
    return Error::success();
  if (isPlainData(value.getType()) ||
      (warp.isInside(value) && isWorkgroupMemory(value.getType())))
    return because("{0} cannot go through a shuffle, and {1}", value.getType(),
                   toString(warp.site.checkBarrier(warp.op->getBlock())));
  if (auto argument = dyn_cast<BlockArgument>(value);
      argument &&
      isa_and_present<FunctionOpInterface>(
          argument.getOwner()->getParentOp()) &&
      !isKernel(argument.getOwner()->getParentOp()))
    return because("the callers may give each lane another {0}; make the "
                   "function a kernel, or make it private, pass it uniform "
                   "values and run the pass on the module",
                   value.getType());
  if (isa<BaseMemRefType>(value.getType()))
    return because("{0} may be lane 0's own memory; take the buffer as an "
                   "argument, or allocate it in workgroup space before the "
                   "warp op",
                   value.getType());
  return because("only lane 0 has its {0}, which cannot be sent to other lanes",
                 value.getType());
}

Error checkCanLeave(Operation *op, OpenWarp &warp) {
  if (Error objection = checkVectorTypes(op))
    return objection;
  for (Value operand : op->getOperands())
    if (Error objection = checkCanShare(operand, warp))
      return objection;
  if (Error objection = checkCanPass(op, warp))
    return objection;
  return warp.checkIsNotPinned(op);
}

Error becauseIndivisible(Type vector, OpenWarp &warp) {
  return because("{0} does not divide over {1} lanes", vector, warp.size);
}

Error sink(Operation *op, OpenWarp &warp,
           function_ref<SmallVector<Value, 1>(const LaneLayout &)> build) {
  if (Error objection = checkCanLeave(op, warp))
    return objection;
  for (const LaneLayout &layout : warp.layoutsWanted(op->getResults())) {
    SmallVector<Value, 1> shares = build(layout);
    for (auto [result, share] : llvm::zip_equal(op->getResults(), shares))
      warp.provide(result, layout, share);
  }
  if (op->use_empty())
    warp.erase(op);
  return Error::success();
}

} // namespace lens::warp
