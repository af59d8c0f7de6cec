#include "lib/Passes/WarpDistribute/ThreadIds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace lens::warp {

constexpr unsigned maxTerms = 32;
/// Smaller numbers do not wrap in any type that is followed.
constexpr int64_t maxMagnitude = 1 << 30;

/// The dimension, if `value` is an `Op` or one of a launch's `arguments`.
template <typename Op>
static std::optional<unsigned>
dimensionOf(Value value, gpu::KernelDim3 (gpu::LaunchOp::*arguments)()) {
  if (auto op = value.getDefiningOp<Op>())
    return llvm::to_underlying(op.getDimension());
  auto launch =
      dyn_cast_if_present<gpu::LaunchOp>(value.getParentBlock()->getParentOp());
  if (!launch)
    return std::nullopt;
  auto [x, y, z] = (launch.*arguments)();
  for (auto [dim, argument] : llvm::enumerate(std::array{x, y, z}))
    if (argument == value)
      return dim;
  return std::nullopt;
}

std::optional<unsigned> threadDimensionOf(Value value) {
  return dimensionOf<gpu::ThreadIdOp>(value, &gpu::LaunchOp::getThreadIds);
}

static std::optional<int64_t> applyBinary(Operation *op, int64_t lhs,
                                          int64_t rhs) {
  if (isa<arith::AddIOp, index::AddOp>(op))
    return lhs + rhs;
  if (isa<arith::SubIOp, index::SubOp>(op))
    return lhs - rhs;
  if (isa<arith::MulIOp, index::MulOp>(op))
    return lhs * rhs;
  if (isa<arith::AndIOp, index::AndOp>(op))
    return lhs & rhs;
  if (isa<arith::OrIOp, index::OrOp>(op))
    return lhs | rhs;
  if (isa<arith::XOrIOp, index::XOrOp>(op))
    return lhs ^ rhs;
  // From here on, signed and unsigned ops agree.
  if (lhs < 0 || rhs < 0)
    return std::nullopt;
  if (auto test = dyn_cast<arith::CmpIOp>(op))
    return arith::applyCmpPredicate(test.getPredicate(), APInt(64, lhs),
                                    APInt(64, rhs));
  if (rhs > 0 && isa<arith::DivUIOp, arith::DivSIOp, arith::FloorDivSIOp,
                     index::DivUOp, index::DivSOp, index::FloorDivSOp>(op))
    return lhs / rhs;
  if (rhs > 0 &&
      isa<arith::RemUIOp, arith::RemSIOp, index::RemUOp, index::RemSOp>(op))
    return lhs % rhs;
  if (rhs < 32 &&
      isa<arith::ShRUIOp, arith::ShRSIOp, index::ShrUOp, index::ShrSOp>(op))
    return lhs >> rhs;
  if (rhs < 32 && isa<arith::ShLIOp, index::ShlOp>(op))
    return lhs << rhs;
  return std::nullopt;
}

std::optional<int64_t> IdFormula::evaluateId(Value value) {
  const auto &block = workgroup.blockSize;
  if (value.getDefiningOp<gpu::LaneIdOp>()) {
    usesLaneId = true;
    return currentThread % (workgroup.hasExactSubgroupSize()
                                ? workgroup.minSubgroupSize
                                : largestSubgroup);
  }
  if (std::optional<unsigned> dim = threadDimensionOf(value)) {
    usesThreadId = true;
    if (!block)
      return *dim == 0 ? std::optional(currentThread) : std::nullopt;
    return currentThread / llvm::product_of(ArrayRef(*block).take_front(*dim)) %
           (*block)[*dim];
  }
  std::optional<unsigned> dim =
      dimensionOf<gpu::BlockDimOp>(value, &gpu::LaunchOp::getBlockSize);
  return dim && block ? std::optional((*block)[*dim]) : std::nullopt;
}

static std::optional<int64_t> ifSmall(std::optional<int64_t> number) {
  return number > -maxMagnitude && number < maxMagnitude ? number
                                                         : std::nullopt;
}

std::optional<int64_t> IdFormula::evaluate(AffineExpr expr, unsigned dimCount,
                                           ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return ifSmall(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return evaluate(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return evaluate(operands[dimCount + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expr);
  if (++termsSeen > maxTerms)
    return std::nullopt;
  std::optional<int64_t> lhs = evaluate(binary.getLHS(), dimCount, operands);
  std::optional<int64_t> rhs = evaluate(binary.getRHS(), dimCount, operands);
  if (!lhs || !rhs)
    return std::nullopt;
  AffineExprKind kind = expr.getKind();
  if (kind == AffineExprKind::Add || kind == AffineExprKind::Mul)
    return ifSmall(kind == AffineExprKind::Add ? *lhs + *rhs : *lhs * *rhs);
  if (*rhs <= 0)
    return std::nullopt;
  if (kind == AffineExprKind::Mod)
    return llvm::mod(*lhs, *rhs);
  return kind == AffineExprKind::FloorDiv ? llvm::divideFloorSigned(*lhs, *rhs)
                                          : llvm::divideCeilSigned(*lhs, *rhs);
}

std::optional<int64_t> IdFormula::evaluate(Value value) {
  Type type = value.getType();
  Operation *op = value.getDefiningOp();
  bool isWide = type.isIndex() || type.isInteger(32) || type.isInteger(64);
  bool isTest = value == root && isa_and_present<arith::CmpIOp>(op);
  if (++termsSeen > maxTerms || (!isWide && !isTest))
    return std::nullopt;
  if (APInt constant; matchPattern(value, m_ConstantInt(&constant)))
    return ifSmall(constant.getSExtValue());
  if (!op || op->getNumOperands() == 0)
    return evaluateId(value);
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return evaluate(apply.getAffineMap().getResult(0),
                    apply.getAffineMap().getNumDims(), op->getOperands());
  std::optional<int64_t> lhs = evaluate(op->getOperand(0));
  if (lhs >= 0 &&
      isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
          arith::ExtUIOp, arith::TruncIOp, index::CastSOp, index::CastUOp>(op))
    return lhs;
  if (!lhs || op->getNumOperands() != 2)
    return std::nullopt;
  std::optional<int64_t> rhs = evaluate(op->getOperand(1));
  return rhs ? ifSmall(applyBinary(op, *lhs, *rhs)) : std::nullopt;
}

std::optional<int64_t> IdFormula::evaluate(int64_t thread) {
  currentThread = thread;
  termsSeen = 0;
  std::optional<int64_t> result = evaluate(root);
  // How the two ids are related depends on the size of a subgroup.
  if (usesThreadId && usesLaneId && !workgroup.hasExactSubgroupSize())
    return std::nullopt;
  return result;
}

bool IdFormula::isConstantOver(int64_t size) {
  std::optional<int64_t> first = evaluate(int64_t(0));
  if (!usesThreadId && !usesLaneId)
    return first.has_value();
  int64_t end = workgroup.maxThreads();
  if (!usesThreadId)
    end = std::min(end, std::max(largestSubgroup, workgroup.maxSubgroupSize));
  for (int64_t thread = 1; first && thread < end; ++thread) {
    std::optional<int64_t> own = evaluate(thread);
    if (thread % size == 0)
      first = own;
    else if (own != first)
      return false;
  }
  return first.has_value();
}

LaneOrder findLaneOrder(Value laneId, const Workgroup &workgroup,
                        int64_t warpSize) {
  IdFormula formula(laneId, workgroup);
  bool isFirstOnly = workgroup.blockSize.has_value();
  for (int64_t thread : llvm::seq(workgroup.maxThreads())) {
    std::optional<int64_t> lane = formula.evaluate(thread);
    if (!lane || (!formula.usesThreadId && !formula.usesLaneId))
      return LaneOrder::ByThread;
    if (*lane < 0 || *lane >= warpSize)
      continue;
    if (*lane != thread % warpSize)
      return LaneOrder::Other;
    isFirstOnly &= thread < warpSize;
  }
  return isFirstOnly && formula.usesThreadId ? LaneOrder::FirstWarpOnly
                                             : LaneOrder::ByThread;
}

static Value buildBlockSize(OpBuilder &builder, Location loc, unsigned dim,
                            const Workgroup &workgroup) {
  if (workgroup.blockSize)
    return arith::ConstantIndexOp::create(builder, loc,
                                          (*workgroup.blockSize)[dim]);
  return gpu::BlockDimOp::create(builder, loc, gpu::Dimension(dim));
}

Value buildThreadNumber(OpBuilder &builder, Location loc,
                        const Workgroup &workgroup) {
  Value number;
  for (unsigned dim : {2, 1, 0}) {
    if (dim > 0 && workgroup.blockSize && (*workgroup.blockSize)[dim] == 1)
      continue;
    Value id = gpu::ThreadIdOp::create(builder, loc, gpu::Dimension(dim));
    if (number) {
      Value size = buildBlockSize(builder, loc, dim, workgroup);
      id = arith::AddIOp::create(
          builder, loc, arith::MulIOp::create(builder, loc, number, size), id);
    }
    number = id;
  }
  return number;
}

Value buildThreadCount(OpBuilder &builder, Location loc,
                       const Workgroup &workgroup) {
  if (workgroup.blockSize)
    return arith::ConstantIndexOp::create(builder, loc, workgroup.maxThreads());
  Value count = buildBlockSize(builder, loc, 0, workgroup);
  for (unsigned dim : {1, 2})
    count = arith::MulIOp::create(builder, loc, count,
                                  buildBlockSize(builder, loc, dim, workgroup));
  return count;
}

} // namespace lens::warp
