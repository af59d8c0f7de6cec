#ifndef LENS_PASSES_WARPDISTRIBUTE_CONVERGENCE_H
#define LENS_PASSES_WARPDISTRIBUTE_CONVERGENCE_H

#include "lib/Passes/WarpDistribute/CallSites.h"
#include "lib/Passes/WarpDistribute/ThreadIds.h"
#include "lib/Passes/WarpDistribute/Uniformity.h"
#include <map>

namespace lens::warp {

/// Why the threads may not all run a block together. Each reason is a clause
/// for the user, or null if they do.
struct Divergence {
  mlir::StringAttr inWorkgroup;
  mlir::StringAttr inSubgroup;
  /// A warp op's region calls the block's function.
  bool isOnLaneZero = false;

  void add(const Divergence &other);
};

/// Finds which threads reach the warp ops under a root, and the blocks around
/// and inside them. It computes this up front, so its answers stay valid during
/// rewriting.
class Convergence {
public:
  /// Nothing outside the function is read, unless `root` holds its module.
  explicit Convergence(mlir::Operation *root);
  ~Convergence();
  Convergence(const Convergence &) = delete;
  Convergence &operator=(const Convergence &) = delete;

  /// The one that this thread made last, or null.
  static Convergence *innermost();

  CallSites callSites;

  /// A device function has the workgroup of its callers.
  const Workgroup &workgroupOf(mlir::Operation *body);
  /// Within a warp op's region, as if all lanes ran it.
  Divergence divergenceOf(mlir::Block *block, int64_t warpSize);
  /// For a new block that takes the place of another.
  void copyDivergence(mlir::Block *from, mlir::Block *to, int64_t warpSize);
  /// Whether all callers of a device function pass a value that is uniform.
  bool isUniformArgument(mlir::BlockArgument argument, Scope scope,
                         int64_t warpSize);
  LaneOrder laneOrderOf(WarpOp op);

private:
  using Key = std::tuple<mlir::Operation *, Scope, int64_t>;
  using BlockDivergences = DenseMap<mlir::Block *, Divergence>;

  Uniformity &uniformityIn(mlir::Operation *body, Scope scope,
                           int64_t warpSize);
  const llvm::BitVector &uniformArguments(mlir::Operation *function,
                                          Scope scope, int64_t warpSize);
  Divergence divergenceOfEntry(mlir::Operation *body, int64_t warpSize);
  const BlockDivergences &divergencesByBranches(mlir::Region *region,
                                                int64_t warpSize);
  Divergence divergenceBy(mlir::Operation *op,
                          const std::optional<SmallVector<mlir::Value>> &tests,
                          const Twine &reason, int64_t warpSize);

  Convergence *const outer;
  /// How many callers deep the current question is.
  unsigned depth = 0;
  DenseMap<mlir::Operation *, llvm::SmallSetVector<mlir::Value, 1>> laneIds;
  std::map<mlir::Operation *, Workgroup> workgroups;
  std::map<Key, Uniformity> uniformities;
  std::map<Key, llvm::BitVector> arguments;
  DenseMap<std::pair<mlir::Value, int64_t>, LaneOrder> laneOrders;
  std::map<std::pair<mlir::Region *, int64_t>, BlockDivergences> branches;
  /// By block or function, and warp size.
  DenseMap<std::pair<void *, int64_t>, Divergence> divergences;
};

} // namespace lens::warp

#endif
