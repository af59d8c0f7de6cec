// GPU ids. Where the size of a launch is known, each id is a counter, and all
// the ops that read it give the same variable.
//
// Upstream's models of these ops are not asked. They take a function's known
// sizes for those of a launch inside it, and misread NVVM's ranges.

#include "lib/Bounds/Analysis.h"
#include "lib/Passes/WarpDistribute/Workgroup.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace lens::bounds {

// Where the x axis of each level is among `launchAxes`.
constexpr unsigned gridLevel = 0;
constexpr unsigned blockLevel = 3;
constexpr unsigned clusterLevel = 6;

// The limits that the dialect gives to an op without an `upper_bound`.
constexpr Wide maxLaunchSize = UINT32_MAX;
constexpr Wide maxClusterSize = 8;
constexpr Wide maxSubgroupSize = 128;

void Analysis::visitLaunch(Operation *op) {
  auto launch = cast<gpu::LaunchOp>(op);
  defineUnknown(op->getResults(), UnboundedReason::Kind::NoModel);
  Solver::Scope scope(solver);
  llvm::SaveAndRestore outerAxes(launchAxes, {});
  counters[op].clear();

  // The arguments start with block and thread ids, and then grid and block
  // sizes.
  std::array<Value, clusterLevel> sizes = {
      launch.getGridSizeX(),  launch.getGridSizeY(),  launch.getGridSizeZ(),
      launch.getBlockSizeX(), launch.getBlockSizeY(), launch.getBlockSizeZ()};
  ValueRange arguments = launch.getBody().getArguments();
  defineUnknown(arguments.drop_front(2 * sizes.size()),
                UnboundedReason::Kind::NoModel);
  for (auto [position, size] : llvm::enumerate(sizes)) {
    defineCounter(op, arguments[position], {0, {0}, {formOf(size)}, 1});
    VarId var = define(arguments[sizes.size() + position]);
    equate(var, formOf(size), op);
    finishDefinitions(var);
    launchAxes[position] = {formOf(arguments[position]), formOf(size)};
  }
  if (std::optional<gpu::KernelDim3> cluster =
          launch.getClusterSizeOperandValues())
    for (auto [axis, size] :
         llvm::enumerate(std::array{cluster->x, cluster->y, cluster->z}))
      launchAxes[clusterLevel + axis].size = formOf(size);
  visitRegion(launch.getBody());
}

void Analysis::defineKernelIds(Operation *function) {
  launchAxes = {};
  counters[function].clear();
  for (auto [level, name] : {std::pair(gridLevel, "known_grid_size"),
                             std::pair(blockLevel, "known_block_size"),
                             std::pair(clusterLevel, "known_cluster_size")}) {
    DenseI32ArrayAttr sizes = warp::knownSizesOf(function, name);
    if (!sizes || sizes.size() != 3)
      continue;
    for (auto [axis, size] : llvm::enumerate(sizes.asArrayRef())) {
      defineCounter(function, nullptr, {0, {0}, {size}, 1});
      launchAxes[level + axis] = {Linear::of(counters[function].back().var),
                                  size};
    }
  }
}

/// The range of a special register leaves its upper end out, and may wrap
/// around.
static Interval rangeOfRegister(Operation *op, unsigned width) {
  auto stated = op->getAttrOfType<LLVM::ConstantRangeAttr>("range");
  if (!stated || stated.getLower().getBitWidth() != width)
    return {};
  llvm::ConstantRange range(stated.getLower(), stated.getUpper());
  if (range.isEmptySet())
    return {};
  return {range.getSignedMin().getSExtValue(),
          range.getSignedMax().getSExtValue()};
}

static std::optional<unsigned> levelOf(Operation *op) {
  if (isa<gpu::BlockIdOp, gpu::GridDimOp>(op))
    return gridLevel;
  if (isa<gpu::ThreadIdOp, gpu::BlockDimOp>(op))
    return blockLevel;
  if (isa<gpu::ClusterBlockIdOp, gpu::ClusterDimBlocksOp>(op))
    return clusterLevel;
  return std::nullopt;
}

bool Analysis::defineGpuId(Operation *op, VarId var) {
  if (op->getName().getDialectNamespace() == "nvvm" &&
      isa<InferIntRangeInterface>(op)) {
    solver.narrow(var, rangeOfRegister(op, solver[var].width), op);
    return true;
  }
  bool isSize =
      isa<gpu::GridDimOp, gpu::BlockDimOp, gpu::ClusterDimBlocksOp,
          gpu::ClusterDimOp, gpu::NumSubgroupsOp, gpu::SubgroupSizeOp>(op);
  if (!isSize &&
      !isa<gpu::BlockIdOp, gpu::ThreadIdOp, gpu::ClusterBlockIdOp,
           gpu::ClusterIdOp, gpu::GlobalIdOp, gpu::SubgroupIdOp, gpu::LaneIdOp>(
          op))
    return false;

  auto axisAt = [&](unsigned level) -> const LaunchAxis & {
    auto axis = op->getAttrOfType<gpu::DimensionAttr>("dimension");
    return launchAxes[level + static_cast<unsigned>(axis.getValue())];
  };
  auto mostAt = [&](unsigned level) {
    const Linear &size = axisAt(level).size;
    if (level == clusterLevel && !size.isValid())
      return maxClusterSize;
    return std::min(solver.maximum(size).value, maxLaunchSize);
  };
  // The most ids that there can be.
  Wide count = maxLaunchSize;
  if (std::optional<unsigned> level = levelOf(op)) {
    const LaunchAxis &axis = axisAt(*level);
    equate(var, isSize ? axis.size : axis.id, op, /*isExact=*/false);
    count = mostAt(*level);
  } else if (isa<gpu::GlobalIdOp>(op)) {
    count = mostAt(gridLevel) * mostAt(blockLevel);
  } else if (isa<gpu::LaneIdOp, gpu::SubgroupSizeOp>(op)) {
    count = maxSubgroupSize;
  }
  if (auto stated = op->getAttrOfType<IntegerAttr>("upper_bound"))
    count = stated.getValue().getZExtValue();

  Interval range = isSize ? Interval{1, count} : Interval{0, count - 1};
  if (solver[var].typeRange().contains(range))
    solver.narrow(var, range, op);
  return true;
}

} // namespace lens::bounds
