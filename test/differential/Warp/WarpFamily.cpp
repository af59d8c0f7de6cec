// Judges the warp passes by running the lanes.

#include "test/differential/Execution.h"
#include "test/differential/Family.h"
#include "test/differential/Warp/WarpWriter.h"

using namespace mlir;

namespace lens::differential {

static bool isOnLaneZero(Operation *op) {
  return op->getParentOfType<gpu::WarpExecuteOnLane0Op>() != nullptr;
}

/// The length of the longest vector that `op` takes or gives, or 0.
static int64_t widthOf(Operation *op) {
  int64_t width = 0;
  for (Type type :
       llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    if (auto vector = dyn_cast<VectorType>(type))
      width = std::max(width, vector.getNumElements());
  return width;
}

static bool hasSeveralWarps(ModuleOp module) {
  int64_t threads = 0, warpSize = 0;
  module.walk([&](Operation *op) {
    if (auto count = op->getAttrOfType<IntegerAttr>("lens.lanes"))
      threads = count.getInt();
    if (auto warp = dyn_cast<gpu::WarpExecuteOnLane0Op>(op))
      warpSize = warp.getWarpSize();
  });
  return threads > warpSize;
}

/// A vector op is rewritten if it has left the region, and finished if no lane
/// runs it at its full width. What was built for it has its line.
static RewriteCounts countDistributedOps(ModuleOp before, ModuleOp after) {
  std::multimap<unsigned, Operation *> heirs;
  after.walk([&](Operation *op) { heirs.emplace(lineOf(op->getLoc()), op); });
  RewriteCounts rewrites;
  bool isOneWarp = !hasSeveralWarps(before);
  before.walk([&](Operation *op) {
    // Calls always stay and constants always leave, so neither is counted.
    if (!isOnLaneZero(op) || widthOf(op) == 0 || isa<CallOpInterface>(op) ||
        op->hasTrait<OpTrait::IsTerminator>() ||
        op->hasTrait<OpTrait::ConstantLike>())
      return;
    auto [first, last] = heirs.equal_range(lineOf(op->getLoc()));
    auto own = llvm::make_second_range(llvm::make_range(first, last));
    bool hasLeft = llvm::none_of(own, isOnLaneZero);
    bool isShared = llvm::none_of(own, [&](Operation *heir) {
      return widthOf(heir) > 1 && widthOf(heir) >= widthOf(op);
    });
    StringRef name = op->getName().getStringRef();
    if (op->hasTrait<OpTrait::Elementwise>())
      name = "elementwise";
    // An op that was dead does not count.
    if (!own.empty())
      rewrites[isOneWarp ? "one warp: " + name.str()
                         : "several warps: any op"] +=
          {1, hasLeft, hasLeft && isShared};
  });
  return rewrites;
}

static Outcome compare(ModuleOp before, ModuleOp after) {
  Execution expected = execute(before);
  if (!expected.fault.empty() || !expected.race.empty())
    return {TrialStatus::BadProgram, expected.fault + expected.race};
  RewriteCounts rewrites = countDistributedOps(before, after);
  std::string race;
  for (LaneOrder order :
       {LaneOrder::Ascending, LaneOrder::Descending, LaneOrder::Shuffled}) {
    Execution actual = execute(after, order);
    if (!actual.fault.empty())
      return {TrialStatus::Undefined, actual.fault, rewrites};
    if (std::string detail = findDifference(expected, actual); !detail.empty())
      return {TrialStatus::WrongValue, detail, rewrites};
    race = actual.race;
  }
  return {race.empty() ? TrialStatus::Same : TrialStatus::Undefined, race,
          rewrites};
}

Family warpFamily() {
  return {[](MLIRContext &context, uint64_t seed) {
            return WarpWriter(context, seed).writeProgram();
          },
          WarpWriter::requiredFeatures(), compare};
}

} // namespace lens::differential
