#ifndef LENS_PASSES_WARPDISTRIBUTE_THREADIDS_H
#define LENS_PASSES_WARPDISTRIBUTE_THREADIDS_H

#include "lib/Passes/WarpDistribute/Workgroup.h"
#include "mlir/IR/Builders.h"

namespace lens::warp {

/// The dimension, from 0 for x, if `value` is a thread id.
std::optional<unsigned> threadDimensionOf(mlir::Value value);

/// Evaluates a short formula of constants and of thread and lane ids, for one
/// thread at a time. A block of unknown size is taken as one row, and then only
/// x has a value.
class IdFormula {
public:
  IdFormula(mlir::Value root, const Workgroup &workgroup)
      : root(root), workgroup(workgroup) {}

  /// Nothing if `root` is no such formula.
  std::optional<int64_t> evaluate(int64_t thread);
  /// Whether it is known to have one value in each run of `size` threads.
  bool isConstantOver(int64_t size);

  /// What `evaluate` has met so far.
  bool usesThreadId = false;
  bool usesLaneId = false;

private:
  std::optional<int64_t> evaluate(mlir::Value value);
  std::optional<int64_t> evaluate(mlir::AffineExpr expr, unsigned dimCount,
                                  mlir::ValueRange operands);
  std::optional<int64_t> evaluateId(mlir::Value value);

  mlir::Value root;
  const Workgroup &workgroup;
  int64_t currentThread = 0;
  unsigned termsSeen = 0;
};

enum class LaneOrder : uint8_t {
  /// Each thread's number, modulo the warp size, for all that is known.
  ByThread,
  /// The same, and only the first warp has ids that are in range.
  FirstWarpOnly,
  Other,
};
LaneOrder findLaneOrder(mlir::Value laneId, const Workgroup &workgroup,
                        int64_t warpSize);

/// These build the running thread's number in its block, and how many there
/// are.
mlir::Value buildThreadNumber(mlir::OpBuilder &builder, mlir::Location loc,
                              const Workgroup &workgroup);
mlir::Value buildThreadCount(mlir::OpBuilder &builder, mlir::Location loc,
                             const Workgroup &workgroup);

} // namespace lens::warp

#endif
