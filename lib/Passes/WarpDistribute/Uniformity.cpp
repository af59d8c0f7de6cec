#include "lib/Passes/WarpDistribute/Uniformity.h"
#include "lib/Passes/WarpDistribute/Footprint.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens::warp {

/// Keeps a function with many warp ops from taking quadratic time.
constexpr size_t maxValuesSearched = 512;

using Sources = llvm::SmallSetVector<Value, 16>;

static bool isInSpace(Type type, gpu::AddressSpace space, int64_t number) {
  auto memref = dyn_cast<BaseMemRefType>(type);
  Attribute attribute = memref ? memref.getMemorySpace() : nullptr;
  if (auto integer = dyn_cast_if_present<IntegerAttr>(attribute))
    return integer.getValue() == number;
  return attribute == gpu::AddressSpaceAttr::get(type.getContext(), space);
}

static bool isPrivateMemory(Type type) {
  return isInSpace(type, gpu::AddressSpace::Private, 5);
}

bool isWorkgroupMemory(Type type) {
  return isInSpace(type, gpu::AddressSpace::Workgroup, 3);
}

bool isLaneDependent(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (dialect == "gpu")
    return !isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp,
                gpu::ClusterIdOp, gpu::ClusterDimOp, gpu::ClusterBlockIdOp,
                gpu::ClusterDimBlocksOp, gpu::SubgroupIdOp, gpu::SubgroupSizeOp,
                gpu::NumSubgroupsOp, gpu::DynamicSharedMemoryOp,
                gpu::AllReduceOp>(op);
  if (llvm::is_contained(
          {"amdgpu", "nvgpu", "nvvm", "rocdl", "spirv", "xegpu", "xevm"},
          dialect))
    return true;
  if (hasEffect<MemoryEffects::Allocate>(op))
    return !llvm::all_of(op->getResultTypes(), isWorkgroupMemory);
  if (llvm::any_of(op->getResultTypes(), isPrivateMemory))
    return true;
  // A function may ask for the thread id, but is trusted to give a shared
  // buffer.
  if (isa<CallOpInterface>(op))
    return !llvm::all_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
  return hasEffect<MemoryEffects::Write>(op) ||
         (op->isRegistered() && hasOpaqueEffects(op));
}

bool isScalarCode(Operation *op) {
  return op->getNumRegions() == 0 &&
         llvm::none_of(op->getOperandTypes(), llvm::IsaPred<VectorType>) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<VectorType>) &&
         isMemoryEffectFree(op) && !isLaneDependent(op);
}

/// For an op whose flow is not known in detail.
static void addAllInputs(Operation *op, Sources &sources) {
  sources.insert_range(op->getOperands());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.mightHaveTerminator())
        sources.insert_range(block.back().getOperands());
}

static void addCarried(scf::ForOp loop, unsigned number, Sources &sources) {
  sources.insert(loop.getInitArgs()[number]);
  sources.insert(loop.getYieldedValues()[number]);
}

static void addBounds(scf::ForOp loop, Sources &sources) {
  sources.insert_range(loop->getOperands().take_front(3));
}

/// Lane 0's value is on every lane, but may point to memory that is its own.
static LogicalResult addSources(WarpOp warp, OpResult result,
                                Sources &sources) {
  Value yielded = warp.getTerminator().getOperand(result.getResultNumber());
  if (!isa<BaseMemRefType>(result.getType()) ||
      isWorkgroupMemory(result.getType()))
    return success(yielded.getType() == result.getType());
  if (yielded.getParentBlock() == warp.getBody())
    return failure();
  sources.insert(yielded);
  return success();
}

/// These two add the values on which one depends. They fail if it differs
/// between lanes of itself.
static LogicalResult addSources(BlockArgument argument, Sources &sources) {
  Operation *owner = argument.getOwner()->getParentOp();
  // Only a whole value's stand-in is ever captured.
  if (!owner)
    return success();
  if (!argument.getOwner()->isEntryBlock()) {
    for (Block &block : *argument.getParentRegion())
      if (block.getNumSuccessors() > 0)
        sources.insert_range(block.back().getOperands());
  } else if (auto launch = dyn_cast<gpu::LaunchOp>(owner)) {
    auto [x, y, z] = launch.getThreadIds();
    return failure(
        llvm::is_contained({x, y, z}, argument) ||
        llvm::is_contained(launch.getPrivateAttributions(), argument));
  } else if (auto kernel = dyn_cast<gpu::GPUFuncOp>(owner)) {
    return failure(
        llvm::is_contained(kernel.getPrivateAttributions(), argument));
  } else if (auto loop = dyn_cast<scf::ForOp>(owner)) {
    if (argument == loop.getInductionVar())
      addBounds(loop, sources);
    else
      addCarried(loop, argument.getArgNumber() - 1, sources);
  } else if (!isa<FunctionOpInterface>(owner)) {
    addAllInputs(owner, sources);
    return failure(owner->hasAttr("mapping"));
  }
  return success();
}

static LogicalResult addSources(OpResult result, Sources &sources) {
  Operation *op = result.getOwner();
  unsigned number = result.getResultNumber();
  if (auto warp = dyn_cast<WarpOp>(op))
    return addSources(warp, result, sources);
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    addBounds(loop, sources);
    addCarried(loop, number, sources);
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    sources.insert(branch.getCondition());
    sources.insert(branch.thenYield().getOperand(number));
    sources.insert(branch.elseYield().getOperand(number));
  } else if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op)) {
    sources.insert(shuffle.getOffset());
    return success(number == 0 && shuffle.getMode() == gpu::ShuffleMode::IDX);
  } else {
    addAllInputs(op, sources);
    return failure(isLaneDependent(op));
  }
  return success();
}

/// What the host computes around a launch is the same for all of its threads.
static bool isFromHost(Value value, gpu::LaunchOp launch) {
  Region *region = value.getParentRegion();
  return launch && region && !launch.getBody().isAncestor(region);
}

Uniformity::Uniformity(WarpOp warp, const Uniformity *outer)
    : outer(outer), launch(warp->getParentOfType<gpu::LaunchOp>()) {
  // A loop can bring these back, and an open warp op no longer tells.
  for (OpResult result : warp->getResults()) {
    Sources captured;
    bool mayBeUniform = succeeded(addSources(warp, result, captured));
    if (captured.empty())
      known[result] = mayBeUniform;
    else
      passedOn[result] = captured.front();
  }

  // In `%lane = %thread mod 32`, the thread differs too, whatever defines it.
  Sources sources;
  sources.insert(warp.getLaneid());
  for (size_t next = 0; next < std::min(sources.size(), maxValuesSearched);
       ++next) {
    Value value = sources[next];
    if (!value.getType().isIntOrIndex() || matchPattern(value, m_Constant()))
      continue;
    known[value] = false;
    if (Operation *definer = value.getDefiningOp())
      sources.insert_range(definer->getOperands());
  }
}

bool Uniformity::isUniform(Value value) {
  Sources sources;
  sources.insert(value);
  auto mayBeUniform = [&](Value source) {
    for (const Uniformity *level = this; level; level = level->outer) {
      if (auto found = level->known.find(source); found != level->known.end())
        return found->second;
      if (Value captured = level->passedOn.lookup(source)) {
        sources.insert(captured);
        return true;
      }
    }
    if (isFromHost(source, launch))
      return true;
    if (sources.size() > maxValuesSearched || isPrivateMemory(source.getType()))
      return false;
    auto result = dyn_cast<OpResult>(source);
    return succeeded(result ? addSources(result, sources)
                            : addSources(cast<BlockArgument>(source), sources));
  };
  // The list grows meanwhile.
  for (size_t next = 0; next < sources.size();)
    if (!mayBeUniform(sources[next++]))
      return known[value] = false;
  for (Value source : sources)
    known[source] = true;
  return true;
}

} // namespace lens::warp
