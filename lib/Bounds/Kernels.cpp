// GPU ids. Where the size of a launch is known, each id is a counter, and all
// the ops that read it give the same variable.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace lens::bounds {

constexpr unsigned idCount = 6;

void Analysis::visitLaunch(Operation *op) {
  auto launch = cast<gpu::LaunchOp>(op);
  defineUnknown(op->getResults(), Gap::Kind::NoModel);
  Solver::Scope scope(solver);
  llvm::SaveAndRestore outerIds(
      gpuIds, SmallVector<Linear, 0>(2 * idCount, Linear::invalid()));
  counters[op].clear();

  // The arguments start with block and thread ids, and then grid and block
  // sizes.
  ValueRange arguments = launch.getBody().getArguments();
  defineUnknown(arguments.drop_front(2 * idCount), Gap::Kind::NoModel);
  std::array<Value, idCount> sizes = {
      launch.getGridSizeX(),  launch.getGridSizeY(),  launch.getGridSizeZ(),
      launch.getBlockSizeX(), launch.getBlockSizeY(), launch.getBlockSizeZ()};
  for (auto [position, size] : llvm::enumerate(sizes)) {
    defineCounter(op, arguments[position], {0, {0}, {formOf(size)}, 1});
    VarId var = define(arguments[idCount + position]);
    equate(var, formOf(size), op);
    seal(var);
    gpuIds[position] = formOf(arguments[position]);
    gpuIds[idCount + position] = formOf(size);
  }
  visitRegion(launch.getBody());
}

void Analysis::defineKernelIds(Operation *function) {
  gpuIds.assign(2 * idCount, Linear::invalid());
  counters[function].clear();
  for (auto [first, name] :
       {std::pair(0, "known_grid_size"), std::pair(3, "known_block_size")}) {
    auto sizes = function->getAttrOfType<DenseI32ArrayAttr>(
        isa<gpu::GPUFuncOp>(function) ? std::string(name)
                                      : std::string("gpu.") + name);
    if (!sizes || sizes.size() != 3)
      continue;
    for (auto [axis, size] : llvm::enumerate(sizes.asArrayRef())) {
      defineCounter(function, nullptr, {0, {0}, {size}, 1});
      gpuIds[first + axis] = Linear::of(counters[function].back().var);
      gpuIds[idCount + first + axis] = size;
    }
  }
}

bool Analysis::defineGpuId(Operation *op, VarId var) {
  std::array kinds = {isa<gpu::BlockIdOp>(op), isa<gpu::ThreadIdOp>(op),
                      isa<gpu::GridDimOp>(op), isa<gpu::BlockDimOp>(op)};
  size_t kind = llvm::find(kinds, true) - kinds.begin();
  // `InferIntRangeInterface` knows the rest.
  if (kind == kinds.size())
    return isa_and_present<gpu::GPUDialect>(op->getDialect());

  auto axis = static_cast<size_t>(
      op->getAttrOfType<gpu::DimensionAttr>("dimension").getValue());
  const Linear &form = gpuIds[(3 * kind) + axis];
  equate(var, form, op);
  inferRanges(op);
  return true;
}

} // namespace lens::bounds
