#include "lib/Passes/WarpDistribute/LaneLayout.h"
#include <numeric>

using namespace mlir;

namespace lens::warp {

static ArrayRef<int64_t> shapeOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getShape() : ArrayRef<int64_t>();
}

LaneLayout LaneLayout::whole(Type type) { return between(type, type); }

LaneLayout LaneLayout::rowMajor(ArrayRef<int64_t> shape,
                                ArrayRef<int64_t> pieces) {
  LaneLayout layout;
  layout.dims.resize(shape.size());
  int64_t laneStride = 1;
  for (size_t dim : llvm::reverse(llvm::seq(shape.size()))) {
    layout.dims[dim] = {shape[dim], pieces[dim],
                        pieces[dim] > 1 ? laneStride : 1};
    laneStride *= pieces[dim];
  }
  return layout;
}

LaneLayout LaneLayout::between(Type whole, Type share) {
  SmallVector<int64_t> pieces;
  for (auto [all, part] : llvm::zip_equal(shapeOf(whole), shapeOf(share)))
    pieces.push_back(all / part);
  return rowMajor(shapeOf(whole), pieces);
}

int64_t LaneLayout::shareCount() const {
  return llvm::product_of(llvm::map_range(dims, std::mem_fn(&Dim::pieces)));
}

bool LaneLayout::suitsWarpOp(int64_t warpSize) const {
  return (isWhole() || shareCount() == warpSize) &&
         *this ==
             rowMajor(llvm::map_to_vector(dims, std::mem_fn(&Dim::size)),
                      llvm::map_to_vector(dims, std::mem_fn(&Dim::pieces)));
}

SmallVector<int64_t> LaneLayout::shareShape() const {
  return llvm::map_to_vector(dims, std::mem_fn(&Dim::share));
}

Type LaneLayout::shareOf(Type whole) const {
  if (isWhole())
    return whole;
  auto vector = cast<VectorType>(whole);
  return VectorType::get(shareShape(), vector.getElementType(),
                         vector.getScalableDims());
}

namespace {

/// Numbered in row-major order, an element is on the lanes whose digit
/// `l / laneStride % (high / low)` is its own digit `number % high / low`.
struct Digit {
  int64_t low;
  int64_t high;
  int64_t laneStride;
};

} // namespace

/// From the innermost, with neighbours joined where they count on as one.
static SmallVector<Digit> digitsOf(const LaneLayout &layout) {
  SmallVector<Digit> digits;
  int64_t high = 1;
  for (const LaneLayout::Dim &dim : llvm::reverse(layout.dims)) {
    high *= dim.size;
    if (!dim.isSplit())
      continue;
    int64_t low = high / dim.pieces;
    Digit *inner = digits.empty() ? nullptr : &digits.back();
    if (inner && inner->high == low &&
        inner->laneStride * (inner->high / inner->low) == dim.laneStride)
      inner->high = high;
    else
      digits.push_back({low, high, dim.laneStride});
  }
  return digits;
}

std::optional<LaneLayout>
LaneLayout::reshapedTo(ArrayRef<int64_t> shape) const {
  SmallVector<Digit> digits = digitsOf(*this);
  LaneLayout reshaped;
  reshaped.dims.resize(shape.size());
  int64_t high = 1;
  for (auto [dim, size] : llvm::reverse(llvm::zip(reshaped.dims, shape))) {
    int64_t low = std::exchange(high, high * size);
    dim.size = size;
    for (const Digit &digit : digits) {
      int64_t cut = std::max(digit.low, low);
      if (cut >= std::min(digit.high, high))
        continue;
      // Pieces are contiguous only if the digit is the dimension's highest.
      if (digit.high % high != 0 || high % cut != 0 || cut % low != 0 ||
          cut % digit.low != 0)
        return std::nullopt;
      dim = {size, high / cut, digit.laneStride * (cut / digit.low)};
    }
  }
  return reshaped;
}

LaneLayout LaneLayout::alignedWith(Type operand) const {
  LaneLayout aligned = whole(operand);
  for (auto [theirs, ours] :
       llvm::zip(llvm::reverse(aligned.dims), llvm::reverse(dims)))
    if (theirs.size == ours.size)
      theirs = ours;
  return aligned;
}

SmallVector<int64_t> cutForLanes(ArrayRef<int64_t> shape, int64_t warpSize) {
  SmallVector<int64_t> pieces(shape.size(), 1);
  for (auto [count, size] : llvm::reverse(llvm::zip(pieces, shape))) {
    if (size % warpSize == 0) {
      count = warpSize;
      return pieces;
    }
  }
  int64_t lanesLeft = warpSize;
  for (auto [count, size] : llvm::reverse(llvm::zip(pieces, shape))) {
    count = std::gcd(size, lanesLeft);
    lanesLeft /= count;
  }
  return lanesLeft == 1 ? pieces : SmallVector<int64_t>();
}

} // namespace lens::warp
