// Reads and writes of vectors. Each lane starts at the offset of its share.

#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/WarpDistribute/WarpPattern.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace lens::warp {

/// From the dimensions of the memref to those of the vector.
template <typename Op>
static AffineMap permutationOf(Op op) {
  if constexpr (requires { op.getPermutationMap(); })
    return op.getPermutationMap();
  else
    return AffineMap::getMinorIdentityMap(op.getMemRefType().getRank(),
                                          op.getVectorType().getRank(),
                                          op.getContext());
}

static Error checkElements(ShapedType base, VectorType vector) {
  if (isa<VectorType>(base.getElementType()))
    return because("the elements of {0} are vectors, which lanes cannot split",
                   base);
  Type element = vector.getElementType();
  if (isa<MemRefType>(base) && isPackedInVectors(element))
    return because("elements of type {0} are packed in memory, where a lane "
                   "cannot address its share",
                   element);
  return Error::success();
}

/// A mask follows the order of the memref's dimensions, not of the vector's.
static LaneLayout maskLayoutFor(Value mask, AffineMap permutation,
                                const LaneLayout &layout) {
  LaneLayout masked;
  for (unsigned dim : llvm::seq(permutation.getNumDims()))
    if (std::optional<unsigned> axis = permutation.getResultPosition(
            getAffineDimExpr(dim, permutation.getContext())))
      masked.dims.push_back(layout.dims[*axis]);
  return masked.alignedWith(mask.getType());
}

template <typename Op>
static Operation *copyAccessOut(Op op, const LaneLayout &layout,
                                OpenWarp &warp) {
  AffineMap permutation = permutationOf(op);
  OpOperand *mask = nullptr;
  if constexpr (requires { op.getMask(); })
    mask = op.getMask() ? &op->getOpOperands().back() : nullptr;

  SmallVector<Value> operands;
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    operands.push_back(warp.share(
        value, &operand == mask ? maskLayoutFor(value, permutation, layout)
                                : layout.alignedWith(value.getType())));
  }
  for (auto [dim, along] : llvm::zip(layout.dims, permutation.getResults())) {
    auto memrefDim = dyn_cast<AffineDimExpr>(along);
    if (!memrefDim || !dim.isSplit())
      continue;
    Value &index = operands[op.getIndices().getBeginOperandIndex() +
                            memrefDim.getPosition()];
    index = warp.math().add(op.getLoc(), index, warp.math().offset(dim));
  }
  Operation *copy = warp.copyOut(op, layout, operands);
  // The alignment was that of the whole vector.
  if (!layout.isWhole())
    copy->removeAttr("alignment");
  return copy;
}

static Error checkWritesMemory(Operation *op) {
  if (op->getNumResults() == 0)
    return Error::success();
  return because("it writes to a tensor, of which each lane would get its own "
                 "copy; bufferize first");
}

namespace {

template <typename Op>
struct SinkRead : SinkPattern<Op> {
  using SinkPattern<Op>::SinkPattern;

  Error check(Op op, OpenWarp & /*warp*/) const override {
    return checkElements(op.getBase().getType(), op.getVectorType());
  }

  Value build(Op op, const LaneLayout &layout, OpenWarp &warp) const override {
    return copyAccessOut(op, layout, warp)->getResult(0);
  }
};

template <typename Op>
struct SinkWrite : OpWarpPattern<Op> {
  using OpWarpPattern<Op>::OpWarpPattern;

  Error rewriteOp(Op op, OpenWarp &warp) const override {
    if (Error objection = checkWritesMemory(op))
      return objection;
    if (Error objection = checkVectorTypes(op))
      return objection;
    if (Error objection =
            checkElements(op.getBase().getType(), op.getVectorType()))
      return objection;
    LaneLayout layout = warp.chooseLayout(op.getValueToStore());
    if (layout.shareCount() != warp.size)
      return becauseIndivisible(op.getVectorType(), warp);
    if (Error objection = checkCanLeave(op, warp))
      return objection;
    copyAccessOut(op, layout, warp);
    warp.erase(op);
    return Error::success();
  }
};

/// Gives the mask to the transfer itself, for the patterns above.
struct UnwrapMaskedTransfer : OpWarpPattern<vector::MaskOp> {
  using OpWarpPattern::OpWarpPattern;

  Error rewriteOp(vector::MaskOp op, OpenWarp &warp) const override {
    auto transfer =
        dyn_cast_if_present<VectorTransferOpInterface>(op.getMaskableOp());
    if (!transfer || transfer.getMask() || op.hasPassthru())
      return because(
          "only a transfer is distributed under a mask, and without a "
          "passthru; run lower-vector-mask first");
    warp.rewriter.moveOpBefore(transfer, op);
    warp.rewriter.modifyOpInPlace(transfer, [&] {
      if (auto read = dyn_cast<vector::TransferReadOp>(*transfer))
        read.getMaskMutable().assign(op.getMask());
      else
        cast<vector::TransferWriteOp>(*transfer).getMaskMutable().assign(
            op.getMask());
    });
    for (auto [old, result] :
         llvm::zip(op.getResults(), transfer->getResults())) {
      warp.rewriter.replaceAllUsesWith(old, result);
      for (const LaneLayout &layout : warp.layoutsWanted(old))
        warp.provide(old, layout, warp.share(result, layout));
    }
    warp.erase(op);
    return Error::success();
  }
};

/// In a warp op of its own, a write no longer keeps its producers on lane 0.
template <typename Op>
struct IsolateSmallWrite : OpWarpPattern<Op> {
  IsolateSmallWrite(const WarpCallbacks &callbacks, PatternBenefit benefit,
                    MLIRContext *context, int64_t maxElements)
      : OpWarpPattern<Op>(callbacks, benefit, context),
        maxElements(maxElements) {}

  Error check(Op op, OpenWarp &warp) const {
    if (Error objection = checkWritesMemory(op))
      return objection;
    if (Error objection = checkVectorTypes(op))
      return objection;
    auto vector = dyn_cast<VectorType>(op.getValueToStore().getType());
    if (int64_t count = vector ? vector.getNumElements() : 1;
        count > maxElements)
      return because("to move it to a warp op of its own, raise "
                     "max-transfer-write-elements to {0}",
                     count);
    if (!op->getPrevNode() || !warp.hasVectorWork())
      return because(
          "one lane is enough for it, and it keeps no other op on lane 0");
    for (Value operand : op->getOperands())
      if (warp.isInside(operand))
        if (Error objection = checkCanShare(operand, warp))
          return objection;
    return checkCanPass(op, warp);
  }

  Error rewriteOp(Op op, OpenWarp &warp) const override {
    if (Error objection = check(op, warp))
      return objection;
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return warp.isInside(operand) ? warp.whole(operand) : operand;
    });
    warp.rewriter.setInsertionPointToEnd(warp.addWarpOp({}).getBody());
    warp.copyOut(op, {}, operands);
    gpu::YieldOp::create(warp.rewriter, op.getLoc());
    warp.erase(op);
    return Error::success();
  }

  int64_t maxElements;
};

} // namespace
} // namespace lens::warp

void lens::populateWarpReadPatterns(RewritePatternSet &patterns,
                                    const WarpCallbacks &callbacks,
                                    PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkRead<vector::TransferReadOp>, SinkRead<vector::LoadOp>,
              UnwrapMaskedTransfer>(patterns, callbacks, benefit);
}

void lens::populateWarpWritePatterns(RewritePatternSet &patterns,
                                     const WarpCallbacks &callbacks,
                                     PatternBenefit benefit,
                                     int64_t maxWholeElements) {
  using namespace warp;
  // Of two patterns with one benefit, the one that is added first is tried
  // first.
  addPatterns<SinkWrite<vector::TransferWriteOp>, SinkWrite<vector::StoreOp>>(
      patterns, callbacks, benefit);
  patterns.add<IsolateSmallWrite<vector::TransferWriteOp>,
               IsolateSmallWrite<vector::StoreOp>,
               IsolateSmallWrite<memref::StoreOp>>(
      callbacks, benefit, patterns.getContext(), maxWholeElements);
}
