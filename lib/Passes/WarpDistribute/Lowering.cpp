// Lowers a warp op to an `scf.if` that only lane 0 enters.

#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/Barriers.h"
#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/Buffers.h"
#include "lib/Passes/WarpDistribute/Exchange.h"
#include "lib/Passes/WarpDistribute/OpenWarp.h"
#include "lib/Passes/WarpDistribute/WarpSite.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace lens::warp {

/// Workgroup memory is scarce. With several warps, a function's buffers take
/// the place of shuffles only up to the first size. They never pass the second,
/// which is all that a kernel has on NVIDIA's devices.
constexpr int64_t maxPreferredBytes = 4 << 10;
constexpr int64_t maxBytes = 48 << 10;
/// For a memref or a complex number.
constexpr int64_t guessedElementBytes = 32;

static bool isPassed(Value whole, Value share) {
  return whole.getType() != share.getType() && !whole.use_empty();
}

/// The whole types of the values that go between lane 0 and the others.
static SmallVector<Type> typesPassed(WarpOp op) {
  SmallVector<Type> types;
  for (auto [whole, share] :
       llvm::zip(op.getBody()->getArguments(), op.getArgs()))
    if (isPassed(whole, share))
      types.push_back(whole.getType());
  for (auto [whole, result] :
       llvm::zip(op.getTerminator().getOperands(), op.getResults()))
    if (!result.use_empty())
      types.push_back(whole.getType());
  return types;
}

static Error checkFitsBuffer(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (vector && vector.isScalable())
    return because("{0} is scalable, so no static buffer can hold it", type);
  if (!MemRefType::isValidElementType(vector ? vector.getElementType() : type))
    return because("no buffer can hold {0}, to pass it between lanes", type);
  return checkVectorType(type);
}

static Error checkCanLower(WarpOp op, const WarpCallbacks &callbacks) {
  if (Error objection = OpenWarp::checkCanOpen(op, callbacks))
    return objection;
  if (findOp(op.getBody(), llvm::IsaPred<WarpOp>))
    return because("it holds another warp op, which only lane 0 would reach");
  for (Type type : typesPassed(op))
    if (Error objection = checkFitsBuffer(type))
      return objection;
  return Error::success();
}

namespace {

/// Lets `lowerWarpOps` add globals and split branches, which a pattern under
/// another driver must not do.
struct DriverState {
  Operation *root;
  GlobalBuffers globals = {};
  BarrierMoves moves = BarrierMoves();
  /// The size of the buffers that each function has been given.
  DenseMap<Operation *, int64_t> bufferBytes = DenseMap<Operation *, int64_t>();
};

class Lowering {
public:
  Lowering(WarpOp op, const WarpCallbacks &callbacks, DriverState *driver,
           RewriterBase &rewriter)
      : op(op), loc(op.getLoc()), driver(driver), rewriter(rewriter),
        site(op, callbacks), math(rewriter, op), passed(typesPassed(op)),
        arguments(op.getArgs()), results(op.getNumResults()) {
    Operation *module = SymbolTable::getNearestSymbolTable(op);
    if (driver && module && driver->root->isAncestor(module))
      site.globals = &driver->globals;
  }

  /// Changes nothing if it fails.
  Error run() {
    Block *block = op->getBlock();
    std::string noBuffers = toString(checkBuffers());
    if (!passed.empty() && noBuffers.empty() && site.allowsBarrier(block) &&
        prefersBuffers()) {
      lowerWithBuffers();
      return Error::success();
    }
    Error noShuffles = lowerWithShuffles();
    if (!noShuffles || passed.empty())
      return noShuffles;
    std::string reason = toString(std::move(noShuffles));
    if (noBuffers.empty()) {
      lowerWithBuffers();
      return Error::success();
    }
    if (StringRef(reason).contains(noBuffers))
      return because("{0}", reason);
    return because("{0}; and {1}", reason, noBuffers);
  }

private:
  Error checkBuffers() {
    Block *block = op->getBlock();
    if (!driver || !site.barrierBlockAround(block))
      if (Error objection = site.checkBarrier(block))
        return objection;
    if (hasDefaultAllocation(site.callbacks) &&
        !site.workgroup.isOneWarp(site.size) && bufferBytes() > maxBytes)
      return because("buffers for the warps of {0} threads would take {1} "
                     "bytes; state a smaller block size, or pass less",
                     site.workgroup.maxThreads(), bufferBytes());
    return site.checkAllocation();
  }

  /// Those of this op, and of the function's earlier ones.
  int64_t bufferBytes() const {
    int64_t bytes = 0;
    for (Type type : passed) {
      auto vector = dyn_cast<VectorType>(type);
      bytes += (vector ? vector.getNumElements() : 1) *
               (fitsShuffles(type) ? llvm::divideCeil(bitsIn(type), 8)
                                   : guessedElementBytes);
    }
    return bytes * llvm::divideCeil(site.workgroup.maxThreads(), site.size) +
           (driver ? driver->bufferBytes.lookup(bodyAround(op)) : 0);
  }

  bool prefersBuffers() const {
    const Workgroup &workgroup = site.workgroup;
    if (!hasDefaultAllocation(site.callbacks))
      return true;
    // A buffer serves on any device, and such a warp is too large for most.
    if (workgroup.minSubgroupSize == 0 && site.size > commonSubgroupSize)
      return true;
    bool isOneWarp = workgroup.isOneWarp(site.size);
    if (!isOneWarp && bufferBytes() > maxPreferredBytes)
      return false;
    if (!shufflesFillSubgroups())
      return true;
    return site.globals && workgroup.blockSize &&
           (isOneWarp || llvm::any_of(passed, llvm::IsaPred<VectorType>));
  }

  /// SPIR-V has no narrower shuffle. A warp under 32 lanes may be meant for
  /// subgroups of any size.
  bool shufflesFillSubgroups() const {
    const Workgroup &workgroup = site.workgroup;
    if (!workgroup.hasExactSubgroupSize())
      return site.size >= commonSubgroupSize;
    return workgroup.maxThreads() % workgroup.minSubgroupSize == 0;
  }

  void addBarrier() {
    Block *block = rewriter.getBlock();
    site.callbacks.barrier(rewriter, loc);
    if (!site.allowsBarrier(block))
      driver->moves[&*std::prev(rewriter.getInsertionPoint())] =
          site.barrierBlockAround(block);
  }

  void lowerWithBuffers() {
    if (driver)
      driver->bufferBytes.insert_or_assign(bodyAround(op), bufferBytes());
    Block *body = op.getBody();
    for (auto [whole, argument] : llvm::zip(body->getArguments(), arguments)) {
      if (!isPassed(whole, argument))
        continue;
      rewriter.setInsertionPoint(op);
      ExchangeBuffer box(whole.getType(), loc, rewriter, math, site.callbacks);
      box.put(argument);
      rewriter.setInsertionPointToStart(body);
      argument = box.take(whole.getType());
    }

    // The barrier on the far side keeps a buffer from being filled again, on
    // the next trip of a loop, before it has been read.
    rewriter.setInsertionPoint(op);
    if (!isa_and_present<gpu::BarrierOp>(op->getPrevNode()))
      addBarrier();
    rewriter.setInsertionPointAfter(op);
    if (isa_and_present<gpu::BarrierOp>(op->getNextNode()))
      rewriter.setInsertionPointAfter(op->getNextNode());
    else
      addBarrier();
    OpBuilder::InsertPoint afterBarrier = rewriter.saveInsertionPoint();

    gpu::YieldOp yield = op.getTerminator();
    for (auto [whole, old, result] :
         llvm::zip(yield.getOperands(), op.getResults(), results)) {
      if (old.use_empty())
        continue;
      rewriter.setInsertionPoint(op);
      ExchangeBuffer box(whole.getType(), loc, rewriter, math, site.callbacks);
      rewriter.setInsertionPoint(yield);
      box.put(whole);
      rewriter.restoreInsertionPoint(afterBarrier);
      result = box.take(old.getType());
    }
    buildBranch(/*yielded=*/{});
    rewriter.replaceOp(op, results);
  }

  Error lowerWithShuffles() {
    for (Type type : passed)
      if (!fitsShuffles(type))
        return because("{0} cannot go through a shuffle", type);
    if (!passed.empty())
      if (Error objection = site.checkShuffle(op->getBlock()))
        return objection;
    auto points = planBarriers(site, /*maySplitBranches=*/driver != nullptr);
    if (!points)
      return points.takeError();
    for (OpBuilder::InsertPoint point : *points) {
      rewriter.restoreInsertionPoint(point);
      addBarrier();
    }

    rewriter.setInsertionPoint(op);
    for (auto [whole, argument] :
         llvm::zip(op.getBody()->getArguments(), arguments))
      if (isPassed(whole, argument))
        argument =
            gatherByShuffles(argument, whole.getType(), rewriter, math, site);
    SmallVector<unsigned> used;
    for (OpResult result : op->getResults())
      if (!result.use_empty())
        used.push_back(result.getResultNumber());
    scf::IfOp branch = buildBranch(used);
    rewriter.setInsertionPointAfter(op);
    for (auto [number, whole] : llvm::zip(used, branch.getResults()))
      results[number] = scatterByShuffles(whole, op.getResult(number).getType(),
                                          rewriter, math, site);
    rewriter.replaceOp(op, results);
    return Error::success();
  }

  /// Moves the region into it. `yielded` numbers the operands that it yields.
  scf::IfOp buildBranch(ArrayRef<unsigned> yielded) {
    gpu::YieldOp yield = op.getTerminator();
    auto operands = [&] {
      return llvm::map_to_vector(
          yielded, [&](unsigned number) { return yield.getOperand(number); });
    };
    rewriter.setInsertionPoint(op);
    Value isLaneZero = arith::CmpIOp::create(
        rewriter, loc, arith::CmpIPredicate::eq, site.laneId, math.constant(0));
    auto branch = scf::IfOp::create(
        rewriter, loc, ValueRange(operands()).getTypes(), isLaneZero,
        /*addThenBlock=*/true, /*addElseBlock=*/!yielded.empty());
    branch->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    rewriter.mergeBlocks(op.getBody(), branch.thenBlock(), arguments);
    rewriter.setInsertionPoint(yield);
    scf::YieldOp::create(rewriter, loc, operands());
    rewriter.eraseOp(yield);
    if (!yielded.empty()) {
      rewriter.setInsertionPointToEnd(branch.elseBlock());
      yieldPoison(rewriter, loc, branch.getResultTypes());
    }
    return branch;
  }

  WarpOp op;
  Location loc;
  DriverState *driver;
  RewriterBase &rewriter;
  WarpSite site;
  LaneMath math;
  SmallVector<Type> passed;
  /// What the region's arguments, and the op's results, are replaced with.
  SmallVector<Value> arguments;
  SmallVector<Value> results;
};

struct LowerWarpOp : OpRewritePattern<WarpOp> {
  LowerWarpOp(const WarpCallbacks &callbacks, PatternBenefit benefit,
              MLIRContext *context, DriverState *driver)
      : OpRewritePattern(context, benefit), callbacks(callbacks),
        driver(driver) {}

  LogicalResult matchAndRewrite(WarpOp op,
                                PatternRewriter &rewriter) const override {
    if (Error objection = checkCanLower(op, callbacks))
      return decline(op, std::move(objection), rewriter);
    if (Error objection = Lowering(op, callbacks, driver, rewriter).run())
      return decline(op, std::move(objection), rewriter);
    return success();
  }

  WarpCallbacks callbacks;
  DriverState *driver;
};

} // namespace
} // namespace lens::warp

void lens::populateWarpToSCFPatterns(RewritePatternSet &patterns,
                                     const WarpCallbacks &callbacks,
                                     PatternBenefit benefit) {
  patterns.add<warp::LowerWarpOp>(callbacks, benefit, patterns.getContext(),
                                  /*driver=*/nullptr);
}

void lens::lowerWarpOps(Operation *root, const WarpCallbacks &callbacks,
                        bool explains) {
  warp::Convergence convergence(root);
  warp::DriverState driver{root};
  RewritePatternSet patterns(root->getContext());
  patterns.add<warp::LowerWarpOp>(callbacks, 1, root->getContext(), &driver);
  applyPatternsOnce(root, std::move(patterns), explains);
  warp::splitBranches(root, driver.moves);
}
