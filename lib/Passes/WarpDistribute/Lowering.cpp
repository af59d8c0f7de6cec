// Lowers a warp op to an `scf.if` that only lane 0 enters.

#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/OpenWarp.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace lens::warp {
namespace {

/// A buffer that takes one value from lane 0 to the lanes, or the other way.
class Mailbox {
public:
  Mailbox(Type type, Location loc, OpBuilder &builder, LaneMath &math,
          const WarpCallbacks &callbacks)
      : type(type), loc(loc), builder(builder), math(math) {
    auto vector = dyn_cast<VectorType>(type);
    Type element = vector ? vector.getElementType() : type;
    if (vector && isPackedInVectors(element))
      element = builder.getIntegerType(
          std::max<unsigned>(8, llvm::PowerOf2Ceil(bitsIn(element))));
    buffer = cast<TypedValue<MemRefType>>(callbacks.allocate(
        builder, loc, vector ? vector.getShape() : ArrayRef<int64_t>(),
        element));
  }

  /// Both take the whole value, or this lane's share, as its type says.
  void put(Value value) {
    auto vector = dyn_cast<VectorType>(value.getType());
    if (!vector) {
      memref::StoreOp::create(builder, loc, value, buffer, ValueRange());
      return;
    }
    if (element() != vector.getElementType())
      value = toBits(builder, loc, value, bitsIn(element()));
    vector::TransferWriteOp::create(builder, loc, value, buffer,
                                    startOf(vector),
                                    SmallVector<bool>(vector.getRank(), true));
  }

  Value take(Type wanted) {
    auto vector = dyn_cast<VectorType>(wanted);
    if (!vector)
      return memref::LoadOp::create(builder, loc, buffer, ValueRange());
    Value value = vector::TransferReadOp::create(
        builder, loc, vector.clone(element()), buffer, startOf(vector),
        /*padding=*/std::nullopt, SmallVector<bool>(vector.getRank(), true));
    return value.getType() == wanted ? value
                                     : fromBits(builder, loc, value, wanted);
  }

private:
  Type element() const { return buffer.getType().getElementType(); }

  SmallVector<Value> startOf(Type share) {
    return llvm::map_to_vector(
        LaneLayout::between(type, share).dims,
        [&](const LaneLayout::Dim &dim) { return math.offset(dim); });
  }

  Type type;
  Location loc;
  OpBuilder &builder;
  LaneMath &math;
  TypedValue<MemRefType> buffer;
};

} // namespace

static Error checkFitsBuffer(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (vector && vector.isScalable())
    return because("{0} is scalable, so no static buffer can hold it", type);
  if (!MemRefType::isValidElementType(vector ? vector.getElementType() : type))
    return because("no buffer can hold {0}, to pass it between lanes", type);
  return Error::success();
}

static Error checkCanLower(WarpOp op) {
  if (Error objection = OpenWarp::checkCanOpen(op))
    return objection;
  if (op.getBody()
          ->walk([](WarpOp) { return WalkResult::interrupt(); })
          .wasInterrupted())
    return because("it holds another warp op, which only lane 0 would reach");
  for (auto [whole, share] :
       llvm::zip(op.getBody()->getArguments(), op.getArgs()))
    if (whole.getType() != share.getType())
      if (Error objection = checkFitsBuffer(whole.getType()))
        return objection;
  for (Value result : op.getResults())
    if (!result.use_empty())
      if (Error objection = checkFitsBuffer(result.getType()))
        return objection;
  return Error::success();
}

namespace {

struct LowerWarpOp : OpRewritePattern<WarpOp> {
  LowerWarpOp(const WarpCallbacks &callbacks, PatternBenefit benefit,
              MLIRContext *context)
      : OpRewritePattern(context, benefit), callbacks(callbacks) {}

  LogicalResult matchAndRewrite(WarpOp op,
                                PatternRewriter &rewriter) const override {
    if (Error objection = checkCanLower(op))
      return decline(op, std::move(objection), rewriter);
    Location loc = op.getLoc();
    LaneMath math(rewriter, op);
    Block *body = op.getBody();
    gpu::YieldOp yield = op.getTerminator();

    bool hasMail = !op->use_empty();
    SmallVector<Value> arguments(op.getArgs());
    for (auto [whole, argument] : llvm::zip(body->getArguments(), arguments)) {
      if (whole.getType() == argument.getType() || whole.use_empty())
        continue;
      rewriter.setInsertionPoint(op);
      Mailbox box(whole.getType(), loc, rewriter, math, callbacks);
      box.put(argument);
      rewriter.setInsertionPointToStart(body);
      argument = box.take(whole.getType());
      hasMail = true;
    }

    // The barrier on the far side keeps a buffer from being filled again, on
    // the next trip of a loop, before it has been read.
    if (!hasMail)
      placeBarriers(Span(op), op.getLaneid(), loc, rewriter, callbacks);
    rewriter.setInsertionPoint(op);
    if (hasMail && !isa_and_present<gpu::BarrierOp>(op->getPrevNode()))
      callbacks.barrier(rewriter, loc);
    rewriter.setInsertionPointAfter(op);
    if (hasMail && isa_and_present<gpu::BarrierOp>(op->getNextNode()))
      rewriter.setInsertionPointAfter(op->getNextNode());
    else if (hasMail)
      callbacks.barrier(rewriter, loc);
    OpBuilder::InsertPoint afterBarrier = rewriter.saveInsertionPoint();

    SmallVector<Value> results(op.getNumResults());
    for (auto [whole, old, result] :
         llvm::zip(yield.getOperands(), op.getResults(), results)) {
      if (old.use_empty())
        continue;
      rewriter.setInsertionPoint(op);
      Mailbox box(whole.getType(), loc, rewriter, math, callbacks);
      rewriter.setInsertionPoint(yield);
      box.put(whole);
      rewriter.restoreInsertionPoint(afterBarrier);
      result = box.take(old.getType());
    }

    rewriter.setInsertionPoint(op);
    Value isLaneZero =
        arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::eq,
                              op.getLaneid(), math.constant(0));
    auto branch = scf::IfOp::create(rewriter, loc, isLaneZero,
                                    /*withElseRegion=*/false);
    branch->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    rewriter.eraseOp(yield);
    rewriter.inlineBlockBefore(body, branch.thenYield(), arguments);
    rewriter.replaceOp(op, results);
    return success();
  }

  WarpCallbacks callbacks;
};

} // namespace
} // namespace lens::warp

void lens::populateWarpToSCFPatterns(RewritePatternSet &patterns,
                                     const WarpCallbacks &callbacks,
                                     PatternBenefit benefit) {
  patterns.add<warp::LowerWarpOp>(callbacks, benefit, patterns.getContext());
}
