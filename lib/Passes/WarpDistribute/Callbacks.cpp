// The default callbacks, which need only the gpu dialect's portable ops.

#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/LaneLayout.h"
#include "lib/Passes/WarpDistribute/WarpDistribute.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace lens {

/// Every target shuffles an `i32` and an `f32`.
constexpr unsigned wordBits = 32;

static Value shuffleWords(OpBuilder &builder, Location loc, Value scalar,
                          gpu::ShuffleMode mode, Value offset, Value width) {
  auto shuffle = [&](Value word) {
    return gpu::ShuffleOp::create(builder, loc, word, offset, width, mode)
        .getShuffleResult();
  };
  Type type = scalar.getType();
  if (type.isF32())
    return shuffle(scalar);
  unsigned bitCount = llvm::alignTo(warp::bitsIn(type), wordBits);
  Value bits = warp::toBits(builder, loc, scalar, bitCount);

  auto shuffleLowest = [&](Value wide) {
    Value word = warp::fromBits(builder, loc, wide, builder.getI32Type());
    return warp::toBits(builder, loc, shuffle(word), bitCount);
  };
  Value received = shuffleLowest(bits);
  for (unsigned low = wordBits; low < bitCount; low += wordBits) {
    Value shift = arith::ConstantIntOp::create(builder, loc, low, bitCount);
    Value word =
        shuffleLowest(arith::ShRUIOp::create(builder, loc, bits, shift));
    word = arith::ShLIOp::create(builder, loc, word, shift);
    received = arith::OrIOp::create(builder, loc, received, word);
  }
  return warp::fromBits(builder, loc, received, type);
}

static Value shuffleFromLane(OpBuilder &builder, Location loc, Value scalar,
                             Value laneIndex, int64_t warpSize) {
  Value lane = builder.createOrFold<arith::IndexCastOp>(
      loc, builder.getI32Type(), laneIndex);
  Value width = arith::ConstantIntOp::create(builder, loc, warpSize, wordBits);
  return shuffleWords(builder, loc, scalar, gpu::ShuffleMode::IDX, lane, width);
}

static Value reduceByButterfly(OpBuilder &builder, Location loc, Value scalar,
                               vector::CombiningKind kind, int64_t warpSize) {
  Value width = arith::ConstantIntOp::create(builder, loc, warpSize, wordBits);
  for (int64_t distance = 1; distance < warpSize; distance *= 2) {
    Value mask = arith::ConstantIntOp::create(builder, loc, distance, wordBits);
    Value partner =
        shuffleWords(builder, loc, scalar, gpu::ShuffleMode::XOR, mask, width);
    scalar = vector::makeArithReduction(builder, loc, kind, scalar, partner);
  }
  return scalar;
}

static Value allocateInWorkgroup(OpBuilder &builder, Location loc,
                                 ArrayRef<int64_t> shape, Type element) {
  // Once for the kernel, and not for each trip of a loop.
  OpBuilder::InsertionGuard guard(builder);
  Region *scope = builder.getBlock()->getParent();
  while (!isa<gpu::LaunchOp>(scope->getParentOp()) &&
         !scope->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
    scope = scope->getParentRegion();
  builder.setInsertionPointToStart(&scope->front());
  auto space =
      builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  return memref::AllocOp::create(
      builder, loc, MemRefType::get(shape, element, AffineMap(), space));
}

WarpCallbacks::WarpCallbacks()
    : distributionMap([](TypedValue<VectorType> vector, int64_t warpSize) {
        return warp::cutForLanes(vector.getType().getShape(), warpSize);
      }),
      shuffle(shuffleFromLane), reduce(reduceByButterfly),
      allocate(allocateInWorkgroup),
      barrier([](OpBuilder &builder, Location loc) {
        gpu::BarrierOp::create(builder, loc);
      }) {}

} // namespace lens
