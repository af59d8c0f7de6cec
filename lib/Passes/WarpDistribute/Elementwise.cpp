// Ops that each lane can run as they are, on its share of the operands.

#include "lib/Passes/WarpDistribute/WarpPattern.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace lens::warp {

static Error sinkAsItIs(Operation *op, OpenWarp &warp) {
  return sink(op, warp, [&](const LaneLayout &layout) {
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return warp.share(operand, layout.alignedWith(operand.getType()));
    });
    return SmallVector<Value, 1>(
        warp.copyOut(op, layout, operands)->getResults());
  });
}

static Error becauseUnsupported(Operation *op) {
  if (hasOpaqueEffects(op))
    return because("it has unknown effects, so it must run once");
  if (Error objection = checkVectorTypes(op))
    return objection;
  if (isa<vector::MultiDimReductionOp>(op))
    return because(
        "no pattern distributes it; run lower-vector-multi-reduction first");
  if (isLaneDependent(op) && op->getNumResults() > 0)
    return because("each lane would get a result of its own, where the region "
                   "means lane 0's");
  return because("no pattern in use distributes '{0}'", op->getName());
}

namespace {

struct SinkElementwise : WarpPattern {
  SinkElementwise(const WarpCallbacks &callbacks, PatternBenefit benefit,
                  MLIRContext *context)
      : WarpPattern(callbacks, MatchTraitOpTypeTag(),
                    TypeID::get<OpTrait::Elementwise>(), benefit, context) {}

  Error rewrite(Operation *op, OpenWarp &warp) const override {
    if (op->getNumRegions() > 0 || !isMemoryEffectFree(op) ||
        isLaneDependent(op))
      return becauseUnsupported(op);
    return sinkAsItIs(op, warp);
  }
};

/// It also says why an op stays that no other pattern is meant for.
struct SinkScalarOp : WarpPattern {
  SinkScalarOp(const WarpCallbacks &callbacks, PatternBenefit benefit,
               MLIRContext *context)
      : WarpPattern(callbacks, MatchAnyOpTypeTag(), benefit, context) {}

  Error rewrite(Operation *op, OpenWarp &warp) const override {
    auto load = dyn_cast<memref::LoadOp>(op);
    if (isScalarCode(op) || (load && !isa<VectorType>(load.getType())))
      return sinkAsItIs(op, warp);
    return becauseUnsupported(op);
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpElementwisePatterns(RewritePatternSet &patterns,
                                           const WarpCallbacks &callbacks,
                                           PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkElementwise, SinkScalarOp>(patterns, callbacks, benefit);
}
