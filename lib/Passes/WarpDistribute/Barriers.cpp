#include "lib/Passes/WarpDistribute/Barriers.h"
#include "lib/Passes/WarpDistribute/Footprint.h"
#include "lib/Passes/WarpDistribute/LaneMath.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens::warp {

/// Further from the span than this, anything may happen.
constexpr unsigned maxOpsScanned = 1000;

namespace {

/// Accesses by who makes them. Those of lane 0 alone are in order already.
struct Traffic {
  Footprint laneZero;
  Footprint allLanes;

  void add(const Traffic &other) {
    laneZero.add(other.laneZero);
    allLanes.add(other.allLanes);
  }
  bool racesWith(const Traffic &other) const {
    return allLanes.findConflict(other.allLanes) ||
           allLanes.findConflict(other.laneZero) ||
           laneZero.findConflict(other.allLanes);
  }
};

/// What of some code's traffic no barrier divides from its start, and its end.
struct Exposure {
  Traffic leading;
  Traffic trailing;
  bool alwaysWaits = false;
};

enum class Direction : uint8_t { Backward, Forward };

class BarrierPlacer {
public:
  BarrierPlacer(Value laneId, Location loc, OpBuilder &builder,
                const WarpCallbacks &callbacks)
      : laneId(laneId), loc(loc), builder(builder), callbacks(callbacks) {}

  void place(const Span &span) {
    Exposure exposure = order(span.ops());
    if (racesBeyond(exposure.trailing, span.block, span.after,
                    Direction::Forward))
      addBarrier(span.block, span.ops().end());
    if (racesBeyond(exposure.leading, span.block, span.before,
                    Direction::Backward))
      addBarrier(span.block, span.ops().begin());
  }

private:
  Exposure order(llvm::iterator_range<Block::iterator> ops) {
    Exposure all;
    auto wait = [&] {
      all.alwaysWaits = true;
      all.trailing = {};
    };
    for (Operation &op : ops) {
      Exposure next = order(&op);
      if (all.trailing.racesWith(next.leading)) {
        addBarrier(op.getBlock(), op.getIterator());
        wait();
      }
      if (!all.alwaysWaits)
        all.leading.add(next.leading);
      if (next.alwaysWaits)
        wait();
      all.trailing.add(next.trailing);
    }
    return all;
  }

  /// A loop or branch in the span has left a warp op, and so is uniform.
  Exposure order(Operation *op) {
    Exposure all{.alwaysWaits = isa<gpu::BarrierOp>(op)};
    if (!isa<scf::ForOp, scf::IfOp>(op)) {
      all.leading = all.trailing = trafficOf(op);
      return all;
    }
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        Exposure body = order(block.without_terminator());
        all.leading.add(body.leading);
        if (isa<scf::ForOp>(op) && body.trailing.racesWith(body.leading))
          addBarrier(&block, block.back().getIterator());
        else
          all.trailing.add(body.trailing);
      }
    }
    return all;
  }

  /// Whether `ours` races with what may run from `op` on, or up to it, with no
  /// barrier in between.
  bool racesBeyond(const Traffic &ours, Block *block, Operation *op,
                   Direction direction) const {
    bool isForward = direction == Direction::Forward;
    auto neighbour = [&](Operation *of) {
      return isForward ? of->getNextNode() : of->getPrevNode();
    };
    Traffic anything;
    anything.allLanes.addUnknownEffects(block->getParentOp());
    if (!ours.racesWith(anything))
      return false;

    unsigned scanned = 0;
    auto count = [&](Operation *) {
      return ++scanned > maxOpsScanned ? WalkResult::interrupt()
                                       : WalkResult::advance();
    };
    // Gives the barrier or the rival that it stops at, or null.
    auto scanFrom = [&](Operation *next) {
      for (; next && !isa<gpu::BarrierOp>(next); next = neighbour(next))
        if (next->walk(count).wasInterrupted() ||
            ours.racesWith(trafficOf(next)))
          break;
      return next;
    };
    while (!(op = scanFrom(op))) {
      Operation *parent = block->getParentOp();
      bool isOnlyBlock = block->getParent()->hasOneBlock();
      if (isOnlyBlock && isKernel(parent))
        return false;
      if (isOnlyBlock && isa<LoopLikeOpInterface>(parent) &&
          parent->getNumRegions() == 1) {
        Operation *nextTrip =
            scanFrom(isForward ? &block->front() : &block->back());
        if (nextTrip && !isa<gpu::BarrierOp>(nextTrip))
          return true;
      } else if (!isa<scf::IfOp>(parent)) {
        // The callers of a function, for one, may do anything.
        return true;
      }
      block = parent->getBlock();
      op = neighbour(parent);
    }
    return !isa<gpu::BarrierOp>(op);
  }

  Traffic trafficOf(Operation *root) const {
    Traffic traffic;
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (runsOnLaneZero(op)) {
        traffic.laneZero.add(op);
        return WalkResult::skip();
      }
      if (!isa<gpu::BarrierOp>(op))
        traffic.allLanes.addOwnEffects(op);
      return WalkResult::advance();
    });
    return traffic;
  }

  /// A warp op, before or after its lowering.
  bool runsOnLaneZero(Operation *op) const {
    if (auto warp = dyn_cast<WarpOp>(op))
      return warp.getLaneid() == laneId;
    auto branch = dyn_cast<scf::IfOp>(op);
    if (!branch || branch.elseBlock())
      return false;
    auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
    return test && test.getPredicate() == arith::CmpIPredicate::eq &&
           test.getLhs() == laneId && matchPattern(test.getRhs(), m_Zero());
  }

  static bool isKernel(Operation *op) {
    return isa<gpu::LaunchOp>(op) || gpu::GPUDialect::isKernel(op);
  }

  void addBarrier(Block *block, Block::iterator position) {
    builder.setInsertionPoint(block, position);
    callbacks.barrier(builder, loc);
  }

  Value laneId;
  Location loc;
  OpBuilder &builder;
  const WarpCallbacks &callbacks;
};

} // namespace

void placeBarriers(const Span &span, Value laneId, Location loc,
                   OpBuilder &builder, const WarpCallbacks &callbacks) {
  OpBuilder::InsertionGuard guard(builder);
  BarrierPlacer(laneId, loc, builder, callbacks).place(span);
}

} // namespace lens::warp
