#include "lib/Passes/WarpDistribute/LaneEffects.h"
#include "lib/Passes/WarpDistribute/LaneMath.h"
#include "lib/Passes/WarpDistribute/Workgroup.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens::warp {

/// Ops further from the start than this count as having unknown effects.
constexpr unsigned maxOpsScanned = 1000;

/// A warp op, or the branch that it has been lowered to.
static bool runsOnLaneZero(Region *region, Value laneId) {
  if (auto warp = dyn_cast<WarpOp>(region->getParentOp()))
    return warp.getLaneid() == laneId;
  auto branch = dyn_cast<scf::IfOp>(region->getParentOp());
  if (!branch || region != &branch.getThenRegion())
    return false;
  auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
  return test && test.getPredicate() == arith::CmpIPredicate::eq &&
         test.getLhs() == laneId && matchPattern(test.getRhs(), m_Zero());
}

static void addEffects(Operation *op, Value laneId, LaneEffects &effects) {
  if (!isa<gpu::BarrierOp>(op))
    effects.allLanes.addOwnEffects(op);
  for (Region &region : op->getRegions()) {
    bool isLaneZero = runsOnLaneZero(&region, laneId);
    for (Operation &nested : region.getOps()) {
      if (isLaneZero)
        effects.laneZero.add(&nested);
      else
        addEffects(&nested, laneId, effects);
    }
  }
}

LaneEffects LaneEffects::of(Operation *root, Value laneId) {
  LaneEffects effects;
  addEffects(root, laneId, effects);
  return effects;
}

LaneEffects LaneEffects::unknown(Operation *op) {
  LaneEffects effects;
  effects.allLanes.addUnknownEffects(op);
  return effects;
}

void LaneEffects::add(const LaneEffects &other) {
  laneZero.add(other.laneZero);
  allLanes.add(other.allLanes);
}

bool LaneEffects::racesWith(const LaneEffects &other) const {
  return allLanes.findConflict(other.allLanes) ||
         allLanes.findConflict(other.laneZero) ||
         laneZero.findConflict(other.allLanes);
}

Operation *scanOutward(OpBuilder::InsertPoint start, Direction direction,
                       Value laneId,
                       function_ref<bool(OpBuilder::InsertPoint)> stopsAt,
                       function_ref<bool(const LaneEffects &)> conflicts) {
  bool isForward = direction == Direction::Forward;
  unsigned scanned = 0;
  auto count = [&](Operation *) {
    return ++scanned > maxOpsScanned ? WalkResult::interrupt()
                                     : WalkResult::advance();
  };
  auto endsScan = [&](Operation &op) {
    return op.walk(count).wasInterrupted() ||
           conflicts(LaneEffects::of(&op, laneId));
  };
  // Gives the barrier or the conflicting op that it stops at, or null.
  auto scanFrom = [&](Block *block, Block::iterator next) -> Operation * {
    while (next != (isForward ? block->end() : block->begin())) {
      Operation &op = isForward ? *next++ : *--next;
      if (isa<gpu::BarrierOp>(op) || endsScan(op))
        return &op;
    }
    return nullptr;
  };

  for (OpBuilder::InsertPoint point = start; !stopsAt(point);) {
    Block *block = point.getBlock();
    if (Operation *stop = scanFrom(block, point.getPoint()))
      return isa<gpu::BarrierOp>(stop) ? nullptr : stop;
    Operation *parent = block->getParentOp();
    bool isOnlyBlock = block->getParent()->hasOneBlock();
    if (isOnlyBlock && isa<LoopLikeOpInterface>(parent) &&
        parent->getNumRegions() == 1) {
      Operation *nextTrip =
          scanFrom(block, isForward ? block->begin() : block->end());
      if (nextTrip && !isa<gpu::BarrierOp>(nextTrip))
        return nextTrip;
    } else if (isBody(parent)) {
      if (!isOnlyBlock && (isForward || !block->isEntryBlock()))
        for (Operation &op : block->getParent()->getOps())
          if (endsScan(op))
            return &op;
    } else if (!isa<scf::IfOp, scf::IndexSwitchOp>(parent) &&
               endsScan(*parent)) {
      // Any of its blocks may come next.
      return parent;
    }
    if (isBody(parent) || !parent->getBlock())
      return isKernel(parent) ? nullptr : parent;
    point = {parent->getBlock(), std::next(parent->getIterator(), isForward)};
  }
  return nullptr;
}

} // namespace lens::warp
