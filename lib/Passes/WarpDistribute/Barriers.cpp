#include "lib/Passes/WarpDistribute/Barriers.h"
#include "lib/Passes/Rewriting.h"
#include "lib/Passes/WarpDistribute/LaneEffects.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include <set>

using namespace mlir;

namespace lens::warp {

using Point = OpBuilder::InsertPoint;

/// How many callers up a place for a barrier is looked for.
constexpr unsigned maxCallersFollowed = 3;

static Point pointBeside(Operation *op, Direction direction) {
  return {op->getBlock(),
          std::next(op->getIterator(), direction == Direction::Forward)};
}

static Error becauseUnordered(Operation *conflict, Block *block,
                              WarpSite &site) {
  std::string divergence = toString(site.checkBarrier(block));
  if (isBody(conflict))
    return because("its accesses need a barrier against those of the callers, "
                   "but {0}; inline the function",
                   divergence);
  return because("it needs a barrier against '{0}', but {1}; mark distinct "
                 "buffers llvm.noalias, or let all warps get there",
                 conflict->getName(), divergence);
}

namespace {

/// Plans the barriers between some effects and the code on one side of them.
struct BarrierPlan {
  Error add(const LaneEffects &ours, Point start, Direction direction,
            unsigned callersFollowed = 0) {
    if (!ours.racesWith(LaneEffects::unknown(start.getBlock()->getParentOp())))
      return Error::success();
    // The nearest places for a barrier, without and with splitting a branch.
    Point safe, inBranch;
    Operation *conflict = scanOutward(
        start, direction, site.laneId,
        [&](Point point) {
          if (!safe.isSet() && site.allowsBarrier(point.getBlock()))
            safe = point;
          if (maySplitBranches && !safe.isSet() && !inBranch.isSet() &&
              site.barrierBlockAround(point.getBlock()))
            inBranch = point;
          return false;
        },
        [&](const LaneEffects &theirs) { return ours.racesWith(theirs); });
    if (!conflict)
      return Error::success();
    if (safe.isSet() || inBranch.isSet()) {
      points.push_back(safe.isSet() ? safe : inBranch);
      return Error::success();
    }
    if (!maySplitBranches || !isBody(conflict) ||
        callersFollowed == maxCallersFollowed)
      return becauseUnordered(conflict, start.getBlock(), site);
    return addInCallers(conflict, start.getBlock(), direction, callersFollowed);
  }

  Error addInCallers(Operation *function, Block *start, Direction direction,
                     unsigned callersFollowed) {
    const Callers &callers = site.convergence.callSites.callersOf(function);
    if (!callers.areAllKnown)
      return because("{0}, or {1}",
                     toString(becauseUnordered(function, start, site)),
                     callers.areSomeHidden ? "let the pass see all its calls"
                                           : "make it private");
    if (!functionsDone.insert({function, direction}).second)
      return Error::success();
    // The callers know these buffers as other values.
    for (Operation *call : callers.calls)
      if (Error objection =
              add(LaneEffects::unknown(call), pointBeside(call, direction),
                  direction, callersFollowed + 1))
        return objection;
    return Error::success();
  }

  WarpSite &site;
  bool maySplitBranches;
  SmallVector<Point, 2> points = {};
  /// The functions whose callers have been handled, on that side of the calls.
  std::set<std::pair<Operation *, Direction>> functionsDone = {};
};

/// The effects of some code before its first barrier, and after its last.
struct UnorderedEffects {
  LaneEffects leading;
  LaneEffects trailing;
  bool alwaysWaits = false;
};

/// Where no barrier is safe, the accesses that would need one have stayed on
/// lane 0. So none is missed there.
class BarrierPlacer {
public:
  BarrierPlacer(WarpSite &site, Location loc, OpBuilder &builder)
      : site(site), loc(loc), builder(builder) {}

  void place(const Span &span) {
    UnorderedEffects unordered = order(span.ops());
    orderBeyond(unordered.trailing, {span.block, span.ops().end()},
                Direction::Forward);
    orderBeyond(unordered.leading, {span.block, span.ops().begin()},
                Direction::Backward);
  }

private:
  UnorderedEffects order(llvm::iterator_range<Block::iterator> ops) {
    UnorderedEffects all;
    auto wait = [&] {
      all.alwaysWaits = true;
      all.trailing = {};
    };
    for (Operation &op : ops) {
      UnorderedEffects next = order(&op);
      if (all.trailing.racesWith(next.leading) &&
          addBarrier(pointBeside(&op, Direction::Backward)))
        wait();
      if (!all.alwaysWaits)
        all.leading.add(next.leading);
      if (next.alwaysWaits)
        wait();
      all.trailing.add(next.trailing);
    }
    return all;
  }

  /// A loop or branch in the span has left a warp op, so its lanes agree.
  UnorderedEffects order(Operation *op) {
    UnorderedEffects all{.alwaysWaits = isa<gpu::BarrierOp>(op)};
    if (!isa<scf::ForOp, scf::IfOp>(op)) {
      all.leading = all.trailing = LaneEffects::of(op, site.laneId);
      return all;
    }
    for (Region &region : op->getRegions()) {
      for (Block &block : region) {
        UnorderedEffects body = order(block.without_terminator());
        all.leading.add(body.leading);
        if (!isa<scf::ForOp>(op) || !body.trailing.racesWith(body.leading) ||
            !addBarrier(pointBeside(&block.back(), Direction::Backward)))
          all.trailing.add(body.trailing);
      }
    }
    return all;
  }

  void orderBeyond(const LaneEffects &ours, Point start, Direction direction) {
    while (!site.allowsBarrier(start.getBlock())) {
      Operation *parent = start.getBlock()->getParentOp();
      if (isBody(parent))
        return;
      start = pointBeside(parent, direction);
    }
    BarrierPlan plan{site, /*maySplitBranches=*/false};
    llvm::cantFail(plan.add(ours, start, direction));
    for (Point point : plan.points)
      addBarrier(point);
  }

  bool addBarrier(Point point) {
    if (!site.allowsBarrier(point.getBlock()))
      return false;
    builder.restoreInsertionPoint(point);
    site.callbacks.barrier(builder, loc);
    return true;
  }

  WarpSite &site;
  Location loc;
  OpBuilder &builder;
};

} // namespace

void placeBarriers(const Span &span, WarpSite &site, Location loc,
                   OpBuilder &builder) {
  OpBuilder::InsertionGuard guard(builder);
  BarrierPlacer(site, loc, builder).place(span);
}

Expected<SmallVector<Point, 2>> planBarriers(WarpSite &site,
                                             bool maySplitBranches) {
  BarrierPlan plan{site, maySplitBranches};
  LaneEffects ours = LaneEffects::of(site.op, site.laneId);
  for (Direction direction : {Direction::Forward, Direction::Backward})
    if (Error objection =
            plan.add(ours, pointBeside(site.op, direction), direction))
      return objection;
  return std::move(plan.points);
}

/// No barrier is safe in `extent`, nor between it and the accesses `around`.
static void pinAccessesIn(Operation *extent, const Footprint &around,
                          WarpSite &site,
                          DenseMap<Operation *, std::string> &pinned) {
  SmallVector<std::pair<Operation *, Footprint>, 0> accesses;
  extent->walk([&](Operation *op) {
    Footprint own;
    own.addOwnEffects(op);
    if (!own.isEmpty())
      accesses.emplace_back(op, std::move(own));
  });
  auto pinAgainst = [&](Operation *op, const Footprint &own,
                        const Footprint &others) {
    Operation *conflict = others.findConflict(own);
    if (conflict && !pinned.contains(op))
      pinned[op] = toString(becauseUnordered(conflict, op->getBlock(), site));
  };
  Footprint earlier = around, later;
  for (const auto &[op, own] : accesses) {
    pinAgainst(op, own, earlier);
    earlier.add(own);
  }
  for (const auto &[op, own] : llvm::reverse(accesses)) {
    pinAgainst(op, own, later);
    later.add(own);
    auto loop = op->getParentOfType<LoopLikeOpInterface>();
    if (loop && extent->isAncestor(loop))
      pinAgainst(op, own, own);
  }
}

DenseMap<Operation *, std::string> findPinnedAccesses(WarpSite &site) {
  DenseMap<Operation *, std::string> pinned;
  site.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto allowsBarrier = [&](Region &region) {
      return region.empty() || site.allowsBarrier(&region.front());
    };
    if (llvm::all_of(op->getRegions(), allowsBarrier))
      return WalkResult::advance();
    Footprint around;
    for (Direction direction : {Direction::Forward, Direction::Backward}) {
      Operation *unknown = scanOutward(
          pointBeside(op, direction), direction, site.laneId,
          [&](Point point) { return site.allowsBarrier(point.getBlock()); },
          [&](const LaneEffects &theirs) {
            around.add(theirs.laneZero);
            around.add(theirs.allLanes);
            return false;
          });
      if (unknown)
        around.addUnknownEffects(unknown);
    }
    pinAccessesIn(op, around, site, pinned);
    return WalkResult::skip();
  });
  return pinned;
}

} // namespace lens::warp
