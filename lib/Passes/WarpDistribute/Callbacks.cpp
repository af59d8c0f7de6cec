// The default callbacks, which need only the gpu dialect's portable ops.

#include "lib/Passes/WarpDistribute/Bits.h"
#include "lib/Passes/WarpDistribute/Buffers.h"
#include "lib/Passes/WarpDistribute/WarpSite.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace lens::warp {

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
  unsigned bitCount = llvm::alignTo(bitsIn(type), wordBits);
  Value bits = toBits(builder, loc, scalar, bitCount);

  auto shuffleLowest = [&](Value wide) {
    Value word = fromBits(builder, loc, wide, builder.getI32Type());
    return toBits(builder, loc, shuffle(word), bitCount);
  };
  Value received = shuffleLowest(bits);
  for (unsigned low = wordBits; low < bitCount; low += wordBits) {
    Value shift = arith::ConstantIntOp::create(builder, loc, low, bitCount);
    Value word =
        shuffleLowest(arith::ShRUIOp::create(builder, loc, bits, shift));
    word = arith::ShLIOp::create(builder, loc, word, shift);
    received = arith::OrIOp::create(builder, loc, received, word);
  }
  return fromBits(builder, loc, received, type);
}

static Value buildWord(OpBuilder &builder, Location loc, int64_t number) {
  return arith::ConstantIntOp::create(builder, loc, number, wordBits);
}

static Value toWord(OpBuilder &builder, Location loc, Value index) {
  return builder.createOrFold<arith::IndexCastOp>(loc, builder.getI32Type(),
                                                  index);
}

/// A shuffle involves the first `width` lanes of a subgroup, so that counts the
/// lanes of all its warps. `gpu.subgroup_size` has no lowering to NVVM.
static Value buildWidth(OpBuilder &builder, Location loc, Value lane,
                        const WarpSite &site) {
  const Workgroup &workgroup = site.workgroup;
  int64_t group = workgroup.shuffleGroupSize(site.size);
  if (workgroup.blockSize && workgroup.maxThreads() <= group)
    return buildWord(builder, loc, workgroup.maxThreads());
  Value width;
  if (workgroup.hasExactSubgroupSize() || group > commonSubgroupSize) {
    width = buildWord(builder, loc, group);
  } else {
    width = arith::OrIOp::create(builder, loc, lane,
                                 buildWord(builder, loc, group - 1));
    width =
        arith::AddIOp::create(builder, loc, width, buildWord(builder, loc, 1));
  }
  if (group == site.size ||
      (workgroup.blockSize && workgroup.maxThreads() % group == 0))
    return width;
  // The last subgroup of the block may not be full.
  Value count = buildThreadCount(builder, loc, workgroup);
  Value rest = arith::SubIOp::create(
      builder, loc, count, buildThreadNumber(builder, loc, workgroup));
  Value present =
      arith::AddIOp::create(builder, loc, toWord(builder, loc, rest), lane);
  return arith::MinUIOp::create(builder, loc, width, present);
}

/// The warp's first lane in the subgroup, or null for 0, and a shuffle's width.
static std::pair<Value, Value> locateWarp(OpBuilder &builder, Location loc,
                                          int64_t warpSize) {
  WarpSite *site = WarpSite::innermost();
  if (!site || site->startsSubgroup)
    return {Value(), buildWord(builder, loc, warpSize)};
  if (!site->shuffleWidth) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(site->op);
    Value lane = toWord(
        builder, loc,
        gpu::LaneIdOp::create(builder, loc, /*upper_bound=*/IntegerAttr()));
    site->firstLane = arith::AndIOp::create(builder, loc, lane,
                                            buildWord(builder, loc, -warpSize));
    site->shuffleWidth = buildWidth(builder, loc, lane, *site);
  }
  return {site->firstLane, site->shuffleWidth};
}

static Value shuffleFromLane(OpBuilder &builder, Location loc, Value scalar,
                             Value laneIndex, int64_t warpSize) {
  Value lane = toWord(builder, loc, laneIndex);
  auto [first, width] = locateWarp(builder, loc, warpSize);
  if (first)
    lane = builder.createOrFold<arith::AddIOp>(loc, first, lane);
  return shuffleWords(builder, loc, scalar, gpu::ShuffleMode::IDX, lane, width);
}

static Value reduceByButterfly(OpBuilder &builder, Location loc, Value scalar,
                               vector::CombiningKind kind, int64_t warpSize) {
  Value width = locateWarp(builder, loc, warpSize).second;
  for (int64_t distance = 1; distance < warpSize; distance *= 2) {
    Value partner = shuffleWords(builder, loc, scalar, gpu::ShuffleMode::XOR,
                                 buildWord(builder, loc, distance), width);
    scalar = vector::makeArithReduction(builder, loc, kind, scalar, partner);
  }
  return scalar;
}

static void waitForWorkgroup(OpBuilder &builder, Location loc) {
  gpu::BarrierOp::create(builder, loc);
}

template <typename Signature>
static bool holds(const std::function<Signature> &callback,
                  Signature *function) {
  auto *held = callback.template target<Signature *>();
  return held && *held == function;
}

bool hasDefaultBarrier(const WarpCallbacks &callbacks) {
  return holds(callbacks.barrier, waitForWorkgroup);
}

bool hasDefaultShuffles(const WarpCallbacks &callbacks) {
  return holds(callbacks.shuffle, shuffleFromLane) ||
         holds(callbacks.reduce, reduceByButterfly);
}

bool hasDefaultAllocation(const WarpCallbacks &callbacks) {
  return holds(callbacks.allocate, allocateForWarp);
}

} // namespace lens::warp

lens::WarpCallbacks::WarpCallbacks()
    : distributionMap([](TypedValue<VectorType> vector, int64_t warpSize) {
        return warp::cutForLanes(vector.getType().getShape(), warpSize);
      }),
      shuffle(warp::shuffleFromLane), reduce(warp::reduceByButterfly),
      allocate(warp::allocateForWarp), barrier(warp::waitForWorkgroup) {}
