#ifndef LENS_PASSES_WARPDISTRIBUTE_OPENWARP_H
#define LENS_PASSES_WARPDISTRIBUTE_OPENWARP_H

#include "lib/Passes/WarpDistribute/Barriers.h"
#include "lib/Passes/WarpDistribute/Footprint.h"
#include "lib/Passes/WarpDistribute/Uniformity.h"

namespace lens::warp {

/// Each lane may have to handle a vector's elements one by one.
constexpr int64_t maxVectorElements = 1 << 20;

/// Fails if a value of that type cannot pass from lane 0 to the others.
Error checkVectorType(mlir::Type type);
/// A number, or a vector that `checkVectorType` accepts.
bool isPlainData(mlir::Type type);

/// A warp op from which ops are leaving, from the last to the first.
///
/// An op that has left asks for the lanes' shares of its operands. For a value
/// of the region it gets a placeholder, until the op that defines it leaves
/// too. Closing makes a result of each placeholder that is still in use. So the
/// warp op is rebuilt once, and until then the IR around it is not valid.
class OpenWarp {
public:
  OpenWarp(WarpOp op, mlir::RewriterBase &rewriter,
           const WarpCallbacks &callbacks);
  /// Closes it.
  ~OpenWarp();
  OpenWarp(const OpenWarp &) = delete;
  OpenWarp &operator=(const OpenWarp &) = delete;

  /// Fails if no pattern may rewrite `op`.
  static Error checkCanOpen(WarpOp op, const WarpCallbacks &callbacks);
  /// The one that this thread opened last, or null.
  static OpenWarp *innermost();

private:
  /// The open warp op from whose region this one's has come.
  OpenWarp *const outer;
  std::optional<WarpSite> ownSite;

public:
  WarpOp op;
  /// The site of the outermost open warp op.
  WarpSite &site;
  const int64_t size;
  mlir::RewriterBase &rewriter;
  const WarpCallbacks &callbacks;
  /// Set by whoever changes the IR.
  bool isChanged = false;
  /// The ops that `addWarpOp` made, which the driver visits next.
  SmallVector<WarpOp> addedWarpOps;

  LaneMath &math() { return outer ? outer->math() : ownMath; }
  bool isInside(mlir::Value value) {
    return value.getParentBlock() == op.getBody();
  }
  bool isUniform(mlir::Value value) {
    return !isInside(value) && uniformity.isUniform(value);
  }
  /// Whether the region had any use for vectors when it was opened.
  bool hasVectorWork() const { return hadVectors; }

  Error checkShuffle() { return site.checkShuffle(op->getBlock()); }
  /// Fails if `inner` must stay because no barrier is safe.
  Error checkIsNotPinned(mlir::Operation *inner);
  /// Fails if all ops must stay because lanes cannot exchange values.
  Error checkOpsMayLeave();

  /// Whether all lanes can be given what `value` is in the region.
  bool canShare(mlir::Value value);
  /// This lane's share of it, for use after the warp op.
  mlir::Value share(mlir::Value value, const LaneLayout &layout);
  mlir::Value whole(mlir::Value value) {
    return share(value, LaneLayout::whole(value.getType()));
  }
  /// A layout for a value whose users accept any. Each lane gets a share of its
  /// own if possible, and otherwise the whole value.
  LaneLayout chooseLayout(mlir::Value value);

  /// The layouts in which `values` have placeholders in use.
  SmallVector<LaneLayout, 1> layoutsWanted(mlir::ValueRange values);
  bool isDead(mlir::Operation *inner) {
    return mlir::isOpTriviallyDead(inner) &&
           layoutsWanted(inner->getResults()).empty();
  }
  /// Replaces the placeholder, if there is one.
  void provide(mlir::Value value, const LaneLayout &layout, mlir::Value share);
  /// Replaces the placeholders for a value that does not come from an op in the
  /// region, where the lanes can get it by themselves. Says whether any went.
  bool forward(mlir::Value value);
  /// The values that the op yielded when it was opened.
  ArrayRef<mlir::Value> yielded() const { return originalYields; }

  /// A copy of `inner` for each lane to run, with its results in `layout`.
  mlir::Operation *copyOut(mlir::Operation *inner, const LaneLayout &layout,
                           mlir::ValueRange operands);
  /// Another warp op, with an empty block. `arguments` are the block's types.
  WarpOp addWarpOp(mlir::TypeRange results, mlir::ValueRange operands = {},
                   mlir::TypeRange arguments = {});
  void erase(mlir::Operation *inner);
  /// What the ops that stay behind `inner` do to memory.
  const Footprint &footprintAfter(mlir::Operation *inner);

private:
  struct Demand {
    LaneLayout layout;
    mlir::Value share;
  };
  /// The value and layout that the placeholder of the same number stands for.
  struct PendingShare {
    mlir::Value value;
    LaneLayout layout;
  };

  mlir::Value addPlaceholder(mlir::Value value, const LaneLayout &layout);
  bool isPlaceholder(mlir::Value value) {
    return value.getParentBlock() == &placeholders;
  }
  bool canShare(mlir::Value value, unsigned &budget);
  bool canForward(mlir::Value captured, unsigned &budget);
  /// These give null if the value has to come out of the region.
  mlir::Value findShare(mlir::Value value, const LaneLayout &layout);
  mlir::Value askOuter(mlir::Value placeholder, const LaneLayout &layout);
  mlir::Value broadcastFromLaneZero(mlir::Value captured);

  WarpOp rebuild(mlir::TypeRange results);
  void resolvePlaceholders();
  void eraseDeadOps();

  const Span span;
  LaneMath ownMath;
  Uniformity uniformity;
  bool hadVectors = false;
  /// Shared with the outer one.
  std::shared_ptr<DenseMap<mlir::Operation *, std::string>> pinned;
  /// The answer of `checkOpsMayLeave`, once it has been asked.
  std::optional<std::string> reasonToStay;
  SmallVector<mlir::Value> originalYields;

  mlir::Block placeholders;
  SmallVector<PendingShare, 0> pendingShares;
  DenseMap<mlir::Value, SmallVector<Demand, 1>> demands;

  Footprint staying;
  mlir::Operation *firstStaying;
};

// In LaneLocal.cpp.

/// Whether neither a shuffle nor a barrier is safe in `region`.
bool isolatesLanes(mlir::Region &region, OpenWarp &warp);

/// What stays in such a region could not pass values to what leaves it. So this
/// fails unless all of it can leave, and no lane needs anything from another.
/// `op` is the warp op, or a loop or branch in it.
Error checkIsLaneLocal(mlir::Operation *op, OpenWarp &warp);

} // namespace lens::warp

#endif
