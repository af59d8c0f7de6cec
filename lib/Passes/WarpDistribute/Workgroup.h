#ifndef LENS_PASSES_WARPDISTRIBUTE_WORKGROUP_H
#define LENS_PASSES_WARPDISTRIBUTE_WORKGROUP_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/Operation.h"

namespace lens::warp {

/// NVIDIA's subgroups have this size. AMD's have one or two such halves, and
/// one half can shuffle without the other.
constexpr int64_t commonSubgroupSize = 32;
/// The gpu dialect's limit.
constexpr int64_t largestSubgroup = 128;

/// What the IR states about the threads that run some code. They are numbered
/// with x fastest. A warp and a subgroup are each a run of such numbers that
/// starts at a multiple of its size.
struct Workgroup {
  /// From the attributes of a function or launch, and of the modules around it.
  static Workgroup statedFor(mlir::Operation *body);

  std::optional<std::array<int64_t, 3>> blockSize;
  /// Either is 0 if nothing is stated.
  int64_t minSubgroupSize = 0;
  int64_t maxSubgroupSize = 0;

  /// Makes this describe `other` as well.
  void include(const Workgroup &other);

  /// The number of threads, or the most that a device allows.
  int64_t maxThreads() const;
  bool isOneWarp(int64_t warpSize) const {
    return blockSize && maxThreads() <= warpSize;
  }
  bool hasExactSubgroupSize() const {
    return minSubgroupSize > 0 && minSubgroupSize == maxSubgroupSize;
  }
  /// How many threads must run a shuffle together.
  int64_t shuffleGroupSize(int64_t warpSize) const;
};

/// A function's `known_block_size` or the like, under that `name` or with the
/// prefix `gpu.`. Null if it has none.
mlir::DenseI32ArrayAttr knownSizesOf(mlir::Operation *function, StringRef name);

/// A function, a `gpu.launch`, or a module for the code that is in neither.
bool isBody(mlir::Operation *op);
mlir::Operation *bodyAround(mlir::Operation *op);
/// Whether all threads of a workgroup start in `body`.
bool isKernel(mlir::Operation *body);

} // namespace lens::warp

#endif
