#include "test/soundness/Kernels.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace lens::differential;

namespace lens::soundness {

constexpr int pointsPerRun = 2;

bool Kernels::run(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (op->hasTrait<OpTrait::IsTerminator>())
    return false;
  if (isa<gpu::LaunchOp>(op))
    runLaunch(op);
  else if (name.starts_with("gpu."))
    runId(op);
  else if (name.starts_with("nvvm."))
    runRegister(op);
  else if (name == "linalg.generic")
    runGeneric(op);
  else if (name == "linalg.index")
    in.set(op->getResult(0),
           Datum::index(point[op->getAttrOfType<IntegerAttr>("dim").getInt()]));
  else
    return false;
  return true;
}

const Kernels::Thread &Kernels::currentThread() {
  if (!thread.empty())
    return thread;
  for (StringRef level : {"grid", "block", "cluster"}) {
    auto known = function->getAttrOfType<DenseI32ArrayAttr>(
        ("gpu.known_" + level + "_size").str());
    for (unsigned axis : llvm::seq(3U)) {
      int64_t size =
          level == "cluster"
              ? random.between(1, 8)
              : random.pick<int64_t>({1, 5, 64, 64, 1024, UINT32_MAX});
      thread.push_back(someAxis(known ? known[axis] : size));
    }
  }
  thread.push_back(someAxis(random.pick({8, 32, 64, 128})));
  return thread;
}

void Kernels::runLaunch(Operation *op) {
  Indices sizes = in.indices(op->getOperands());
  if (llvm::any_of(sizes,
                   [](int64_t size) { return size < 1 || size > UINT32_MAX; }))
    return in.fail("there is no launch of these sizes");
  for (int left = pointsPerRun; left > 0; --left) {
    Thread launched = currentThread();
    for (unsigned axis : llvm::seq(9U))
      launched[axis] = someAxis(axis < sizes.size() ? sizes[axis] : 1);
    // Ids and sizes, of the grid and block together, and then of the cluster.
    Data arguments;
    for (ArrayRef<Axis> axes : {ArrayRef(launched).take_front(6),
                                ArrayRef(launched).slice(6, sizes.size() - 6)})
      for (auto part : {&Axis::id, &Axis::size})
        for (const Axis &axis : axes)
          arguments.push_back(Datum::index(axis.*part));
    llvm::SaveAndRestore outer(thread, launched);
    in.run(op->getRegion(0), arguments);
  }
}

void Kernels::runId(Operation *op) {
  auto axisOf = [&](size_t level) {
    auto axis = op->getAttrOfType<gpu::DimensionAttr>("dimension");
    return currentThread()[(3 * level) +
                           (axis ? static_cast<size_t>(axis.getValue()) : 0)];
  };
  std::array levels = {isa<gpu::BlockIdOp, gpu::GridDimOp>(op),
                       isa<gpu::ThreadIdOp, gpu::BlockDimOp>(op),
                       isa<gpu::ClusterBlockIdOp, gpu::ClusterDimBlocksOp>(op),
                       isa<gpu::LaneIdOp, gpu::SubgroupSizeOp>(op)};
  // A global id may need all of 64 bits.
  uint64_t id = 0;
  uint64_t size = 0;
  if (isa<gpu::GlobalIdOp>(op)) {
    id = (uint64_t(axisOf(0).id) * axisOf(1).size) + axisOf(1).id;
    size = uint64_t(axisOf(0).size) * axisOf(1).size;
  } else if (auto *level = llvm::find(levels, true); level != levels.end()) {
    id = axisOf(level - levels.begin()).id;
    size = axisOf(level - levels.begin()).size;
  } else {
    return in.fail("the interpreter does not know this op");
  }
  if (auto limit = op->getAttrOfType<IntegerAttr>("upper_bound");
      limit && limit.getValue().ult(size))
    in.fail("the launch passes the upper bound");
  bool isId = op->getName().getStringRef().ends_with("_id");
  in.set(op->getResult(0), Datum::index(isId ? id : size));
}

/// Counts up from the lower end, around zero if need be. Equal ends leave out
/// nothing.
void Kernels::runRegister(Operation *op) {
  APInt lower(32, 0);
  APInt upper = lower;
  if (auto range = op->getAttrOfType<LLVM::ConstantRangeAttr>("range")) {
    lower = range.getLower();
    upper = range.getUpper();
  }
  int64_t count = int64_t((upper - lower - 1).getZExtValue()) + 1;
  in.set(op->getResult(0), {{lower + random.position(count)}});
}

void Kernels::runGeneric(Operation *op) {
  auto maps = op->getAttrOfType<ArrayAttr>("indexing_maps")
                  .getAsValueRange<AffineMapAttr>();
  SmallVector<std::optional<int64_t>> trips((*maps.begin()).getNumDims());
  for (auto [operand, map] : llvm::zip_equal(op->getOperands(), maps)) {
    for (unsigned dim : llvm::seq(map.getNumResults())) {
      int64_t size = in.memref(operand).sizes[dim];
      std::optional<int64_t> &count = trips[map.getDimPosition(dim)];
      count = count.value_or(size);
      if (size < *count)
        in.fail("an operand is shorter than its loop");
    }
  }
  if (llvm::any_of(trips, [](std::optional<int64_t> n) { return *n <= 0; }))
    return;
  for (int left = pointsPerRun; left > 0; --left) {
    Indices next;
    for (std::optional<int64_t> count : trips)
      next.push_back(random.position(*count));
    Data elements;
    for (Type type : op->getRegion(0).getArgumentTypes())
      elements.push_back({countFrom(random.between(-4, 12), type)});
    llvm::SaveAndRestore outer(point, next);
    in.run(op->getRegion(0), elements);
  }
}

} // namespace lens::soundness
