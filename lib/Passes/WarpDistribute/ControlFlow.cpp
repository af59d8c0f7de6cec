// All lanes run a loop or branch that leaves. Its body goes into a new warp op.

#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/OpenWarp.h"
#include "lib/Passes/WarpDistribute/WarpPattern.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace lens::warp {

/// The uses in `region` of values that the warp op's own block defines. If the
/// region cannot shuffle, also those of captured values that need a shuffle.
static SmallVector<OpOperand *> escapesInto(Region &region, OpenWarp &warp) {
  SmallVector<OpOperand *> uses;
  auto needsShuffle = [&,
                       isIsolated = isolatesLanes(region, warp)](Value value) {
    Region *home = value.getParentRegion();
    return isIsolated && home && !region.isAncestor(home) &&
           !warp.isUniform(value);
  };
  region.walk([&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (warp.isInside(use.get()) || needsShuffle(use.get()))
        uses.push_back(&use);
  });
  return uses;
}

/// A buffer that is made in the body may be lane 0's own.
static Error checkYields(Region &region, OpenWarp &warp) {
  for (Value value : region.front().getTerminator()->getOperands()) {
    bool isFromBody = value.getParentRegion() == &region;
    if (isPlainData(value.getType()) ||
        (isFromBody && isa<BlockArgument>(value)))
      continue;
    if (isFromBody || !warp.canShare(value))
      return because("it yields {0}, which cannot be sent to other lanes",
                     value.getType());
  }
  return Error::success();
}

static Error checkEscapes(Region &region, OpenWarp &warp) {
  bool takesIndex = false;
  for (OpOperand *use : escapesInto(region, warp)) {
    if (Error objection = checkCanShare(use->get(), warp))
      return objection;
    takesIndex |= use->get().getType().isIndex();
  }
  auto needsSymbols = [](Operation *op) {
    return op->getName().getDialectNamespace() == "affine" &&
           (op->getNumRegions() > 0 || !isMemoryEffectFree(op));
  };
  if (takesIndex && findOp(&region, needsSymbols))
    return because(
        "an index that comes from lane 0 is not an affine symbol; run "
        "lower-affine first");
  return Error::success();
}

static Error checkCanLeaveWithBodies(Operation *op, OpenWarp &warp) {
  if (Error objection = checkCanLeave(op, warp))
    return objection;
  for (Region &region : op->getRegions())
    if (!region.empty())
      for (auto *check : {checkYields, checkEscapes})
        if (Error objection = check(region, warp))
          return objection;
  Region &first = op->getRegion(0);
  for (Type type : op->getResultTypes())
    if (!fitsShuffles(type))
      if (Error objection = warp.site.checkBarrier(&first.front()))
        return because("{0} cannot go through a shuffle, and {1}", type,
                       toString(std::move(objection)));
  return isolatesLanes(first, warp) ? checkIsLaneLocal(op, warp)
                                    : Error::success();
}

/// In a body whose lanes cannot exchange values, each needs the whole, from
/// which it can cut any share.
static LaneLayout layoutInto(Region &body, Value value, OpenWarp &warp) {
  return isolatesLanes(body, warp) ? LaneLayout::whole(value.getType())
                                   : warp.chooseLayout(value);
}

/// Each result has one layout, from which all that are wanted can be cut.
static SmallVector<LaneLayout> chooseResultLayouts(Operation *op,
                                                   OpenWarp &warp) {
  SmallVector<LaneLayout> layouts;
  for (Value result : op->getResults()) {
    LaneLayout chosen = layoutInto(op->getRegion(0), result, warp);
    bool servesAll =
        llvm::all_of(warp.layoutsWanted(result), [&](const LaneLayout &wanted) {
          return wanted == chosen;
        });
    layouts.push_back(servesAll ? chosen : LaneLayout::whole(result.getType()));
  }
  return layouts;
}

/// Moves the ops of `from` into a new warp op in `to`, which is empty.
static void moveBody(Region &from, Block &to, OpenWarp &warp) {
  RewriterBase &rewriter = warp.rewriter;
  Block &body = from.front();
  warp.site.convergence.copyDivergence(&body, &to, warp.size);
  SmallVector<OpOperand *> escapes = escapesInto(from, warp);
  llvm::MapVector<Value, Value> shares;
  for (auto [whole, share] : llvm::zip(body.getArguments(), to.getArguments()))
    shares[whole] = share;
  for (OpOperand *use : escapes)
    if (Value value = use->get(); !shares.contains(value))
      shares[value] = warp.share(value, layoutInto(from, value, warp));

  // What is distributed becomes an operand. The rest is captured.
  SmallVector<Value> distributed, operands;
  for (auto [whole, share] : shares) {
    if (whole.getType() != share.getType()) {
      distributed.push_back(whole);
      operands.push_back(share);
    }
  }
  rewriter.setInsertionPointToEnd(&to);
  WarpOp inner = warp.addWarpOp(to.getParentOp()->getResultTypes(), operands,
                                ValueRange(distributed).getTypes());
  for (auto [whole, argument] :
       llvm::zip(distributed, inner.getBody()->getArguments()))
    shares[whole] = argument;

  Operation *yield = body.getTerminator();
  rewriter.clone(*yield)->setOperands(inner.getResults());
  for (OpOperand *use : escapes)
    rewriter.modifyOpInPlace(use->getOwner(),
                             [&] { use->set(shares[use->get()]); });
  rewriter.mergeBlocks(
      &body, inner.getBody(),
      llvm::map_to_vector(body.getArguments(),
                          [&](Value whole) { return shares[whole]; }));
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<gpu::YieldOp>(yield, yield->getOperands());
}

static void replaceWith(Operation *op, Operation *replacement,
                        ArrayRef<LaneLayout> layouts, OpenWarp &warp) {
  replacement->setAttrs(op->getAttrDictionary());
  for (auto [from, to] : llvm::zip(op->getRegions(), replacement->getRegions()))
    if (!from.empty())
      moveBody(from, to.front(), warp);
  warp.rewriter.setInsertionPointAfter(replacement);
  for (auto [result, share, layout] :
       llvm::zip(op->getResults(), replacement->getResults(), layouts))
    for (const LaneLayout &wanted : warp.layoutsWanted(result))
      warp.provide(result, wanted,
                   warp.math().narrow(op->getLoc(), share, layout, wanted));
  warp.erase(op);
}

namespace {

struct SinkFor : OpWarpPattern<scf::ForOp> {
  using OpWarpPattern::OpWarpPattern;

  Error rewriteOp(scf::ForOp op, OpenWarp &warp) const override {
    if (Error objection = checkCanLeaveWithBodies(op, warp))
      return objection;
    SmallVector<LaneLayout> layouts = chooseResultLayouts(op, warp);
    SmallVector<Value> operands;
    for (Value bound : op->getOperands().take_front(op.getNumControlOperands()))
      operands.push_back(warp.whole(bound));
    for (auto [init, layout] : llvm::zip(op.getInitArgs(), layouts))
      operands.push_back(warp.share(init, layout));
    auto loop = scf::ForOp::create(
        warp.rewriter, op.getLoc(), operands[0], operands[1], operands[2],
        ValueRange(operands).drop_front(op.getNumControlOperands()),
        [](OpBuilder &, Location, Value, ValueRange) {});
    replaceWith(op, loop, layouts, warp);
    return Error::success();
  }
};

struct SinkIf : OpWarpPattern<scf::IfOp> {
  using OpWarpPattern::OpWarpPattern;

  Error rewriteOp(scf::IfOp op, OpenWarp &warp) const override {
    if (Error objection = checkCanLeaveWithBodies(op, warp))
      return objection;
    SmallVector<LaneLayout> layouts = chooseResultLayouts(op, warp);
    SmallVector<Type> types;
    for (auto [type, layout] : llvm::zip(op.getResultTypes(), layouts))
      types.push_back(layout.shareOf(type));
    auto branch = scf::IfOp::create(
        warp.rewriter, op.getLoc(), types, warp.whole(op.getCondition()),
        /*addThenBlock=*/true, /*addElseBlock=*/op.elseBlock() != nullptr);
    replaceWith(op, branch, layouts, warp);
    return Error::success();
  }
};

} // namespace
} // namespace lens::warp

void lens::populateWarpControlFlowPatterns(RewritePatternSet &patterns,
                                           const WarpCallbacks &callbacks,
                                           PatternBenefit benefit) {
  using namespace warp;
  addPatterns<SinkFor, SinkIf>(patterns, callbacks, benefit);
}
