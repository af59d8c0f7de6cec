#include "lib/Bounds/Describe.h"
#include "lib/Passes/WarpDistribute/LaneLayout.h"
#include "lib/Support/Strings.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;
using namespace lens::warp;

namespace lens {

constexpr size_t maxTypeBytes = 2000;

static std::string describeRangeOf(int64_t lane, const LaneLayout::Dim &dim) {
  int64_t first = dim.offsetFor(lane);
  if (dim.share() == 1)
    return std::to_string(first);
  return formatv("{0} to {1}", first, first + dim.share() - 1);
}

static std::string describeRangeOfAnyLane(const LaneLayout::Dim &dim,
                                          int64_t warpSize) {
  if (!dim.isSplit())
    return describeRangeOf(0, dim);
  std::string piece = "L";
  if (dim.laneStride > 1)
    piece += formatv(" div {0}", dim.laneStride);
  if (dim.laneStride * dim.pieces < warpSize)
    piece += formatv(" mod {0}", dim.pieces);
  if (dim.share() == 1)
    return piece;
  return formatv("{0}{1} to {0}{1} + {2}", dim.share(),
                 piece == "L" ? piece : "(" + piece + ")", dim.share() - 1);
}

std::string describeDistribution(Type whole, Type share) {
  if (whole == share)
    return "Not distributed: it stands for lane 0's value, on every lane.";
  auto vector = dyn_cast<VectorType>(whole);
  auto piece = dyn_cast<VectorType>(share);
  if (!vector || !piece || vector.isScalable() ||
      !std::ranges::equal(
          vector.getShape(), piece.getShape(),
          [](int64_t all, int64_t part) { return all % part == 0; }))
    return "";
  auto layout = LaneLayout::between(whole, share);
  int64_t lanes = layout.shareCount();
  SmallVector<std::string> any, first, last;
  for (const LaneLayout::Dim &dim : layout.dims) {
    any.push_back(describeRangeOfAnyLane(dim, lanes));
    first.push_back(describeRangeOf(0, dim));
    last.push_back(describeRangeOf(lanes - 1, dim));
  }
  return formatv(
      "Of {0}, lane L holds [{1}]: lane 0 has [{2}], and lane {3} has [{4}].",
      whole, llvm::join(any, ", "), llvm::join(first, ", "), lanes - 1,
      llvm::join(last, ", "));
}

static unsigned numberOf(Value value) {
  if (auto result = dyn_cast<OpResult>(value))
    return result.getResultNumber();
  return cast<BlockArgument>(value).getArgNumber();
}

/// Empty unless `value` is a result or an argument of a warp op.
static std::string describeLanes(Value value) {
  Operation *definer = value.getDefiningOp();
  auto op = dyn_cast_if_present<gpu::WarpExecuteOnLane0Op>(
      definer ? definer : value.getParentBlock()->getParentOp());
  if (!op || !op.getBody()->mightHaveTerminator())
    return "";
  ValueRange others =
      definer ? op.getBody()->back().getOperands() : op.getArgs();
  if (numberOf(value) >= others.size())
    return "";
  Type inside = value.getType(), outside = others[numberOf(value)].getType();
  if (definer)
    std::swap(inside, outside);
  return describeDistribution(inside, outside);
}

Facts describeTypes(ArrayRef<NamedValue> values) {
  DenseMap<Type, std::string> spellings;
  Facts facts;
  for (const NamedValue &named : values) {
    auto [spelling, isNew] = spellings.try_emplace(named.value.getType());
    if (isNew)
      spelling->second =
          abbreviate(formatv("{0}", named.value.getType()).str(), maxTypeBytes);
    facts.values.push_back(
        {named.offset, numberOf(named.value), named.name, spelling->second});
    facts.values.back().lanes = describeLanes(named.value);
  }
  return facts;
}

} // namespace lens
