#include "lib/Passes/WarpDistribute/Uniformity.h"
#include "lib/Passes/WarpDistribute/Convergence.h"
#include "lib/Passes/WarpDistribute/Footprint.h"
#include "lib/Passes/WarpDistribute/ThreadIds.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens::warp {

/// Keeps a function with many warp ops from taking quadratic time.
constexpr size_t maxValuesSearched = 512;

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
  // An op without operands may be another dialect's thread id.
  if (op->getNumOperands() == 0 && op->getNumRegions() == 0 &&
      !op->hasTrait<OpTrait::ConstantLike>() &&
      !llvm::is_contained({"affine", "index", "memref", "tensor", "vector"},
                          dialect))
    return true;
  return isa<CallOpInterface>(op) ||
         op->getName().getStringRef() == "llvm.inline_asm" ||
         hasEffect<MemoryEffects::Write>(op) || hasOpaqueEffects(op);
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

/// Whether it may point to memory that is one thread's own.
static bool mayBePrivate(Type type) {
  return isa<BaseMemRefType>(type) && !isWorkgroupMemory(type);
}

/// Lane 0's value is on every lane of its warp, but may point to memory that is
/// its own.
LogicalResult Uniformity::addSources(WarpOp warp, OpResult result,
                                     Sources &sources) const {
  Value yielded = warp.getTerminator().getOperand(result.getResultNumber());
  if (yielded.getType() != result.getType())
    return failure();
  if (mayBePrivate(result.getType())) {
    if (yielded.getParentBlock() == warp.getBody())
      return failure();
  } else if (scope == Scope::Warp && int64_t(warp.getWarpSize()) == warpSize) {
    return success();
  }
  sources.insert(yielded);
  return success();
}

LogicalResult Uniformity::addSources(BlockArgument argument, Sources &sources) {
  Operation *owner = argument.getOwner()->getParentOp();
  // Only a whole value's placeholder is ever captured.
  if (!owner)
    return success();
  if (!argument.getOwner()->isEntryBlock()) {
    for (Block &block : *argument.getParentRegion())
      if (block.getNumSuccessors() > 0)
        sources.insert_range(block.back().getOperands());
  } else if (auto launch = dyn_cast<gpu::LaunchOp>(owner)) {
    return failure(
        threadDimensionOf(argument) ||
        llvm::is_contained(launch.getPrivateAttributions(), argument));
  } else if (auto function = dyn_cast<FunctionOpInterface>(owner)) {
    // A gpu.func's own buffers come after its arguments.
    if (argument.getArgNumber() >= function.getNumArguments())
      return failure(mayBePrivate(argument.getType()));
    return success(isKernel(owner) ||
                   convergence.isUniformArgument(argument, scope, warpSize));
  } else if (auto loop = dyn_cast<scf::ForOp>(owner)) {
    if (argument == loop.getInductionVar())
      addBounds(loop, sources);
    else
      addCarried(loop, argument.getArgNumber() - 1, sources);
  } else {
    addAllInputs(owner, sources);
    return failure(owner->hasAttr("mapping") || isLaneDependent(owner));
  }
  return success();
}

bool Uniformity::isWithinSubgroup() const {
  return scope != Scope::Workgroup &&
         (llvm::isPowerOf2_64(warpSize) || workgroup.isOneWarp(warpSize));
}

LogicalResult Uniformity::addSources(OpResult result, Sources &sources) {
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
    sources.insert(isWithinSubgroup() ? shuffle.getOffset()
                                      : shuffle.getValue());
    return success(number == 0 && shuffle.getMode() == gpu::ShuffleMode::IDX);
  } else if (isa<gpu::SubgroupIdOp>(op)) {
    return success(isWithinSubgroup());
  } else {
    addAllInputs(op, sources);
    return failure(isLaneDependent(op) || (mayBePrivate(result.getType()) &&
                                           hasEffect<MemoryEffects::Read>(op)));
  }
  return success();
}

/// Such as the number of a warp, which is made from ids that differ.
bool Uniformity::isUniformId(Value value) const {
  if (areWarpsInRows && threadDimensionOf(value) > 0U)
    return true;
  int64_t threads = scope == Scope::Warp ? warpSize
                    : scope == Scope::Subgroup
                        ? workgroup.shuffleGroupSize(warpSize)
                        : workgroup.maxThreads();
  IdFormula formula(value, workgroup);
  return formula.isConstantOver(threads) &&
         (!formula.usesThreadId || workgroup.blockSize || areWarpsInRows);
}

LogicalResult Uniformity::addSources(Value value, Sources &sources) {
  // What the host computes around a launch is the same for all of its threads.
  Region *region = value.getParentRegion();
  if (isa<gpu::LaunchOp>(body) && region &&
      !body->getRegion(0).isAncestor(region))
    return success();
  if (sources.size() > maxValuesSearched || isPrivateMemory(value.getType()))
    return failure();
  // A vector may get distributed. The lowering could then not show it again.
  if (scope != Scope::Warp && isa<VectorType>(value.getType()))
    return failure();
  if (isUniformId(value))
    return success();
  auto result = dyn_cast<OpResult>(value);
  return result ? addSources(result, sources)
                : addSources(cast<BlockArgument>(value), sources);
}

Uniformity::Uniformity(Convergence &convergence, Operation *body, Scope scope,
                       int64_t warpSize, ArrayRef<Value> laneIds)
    : convergence(convergence), body(body),
      workgroup(convergence.workgroupOf(body)), scope(scope),
      warpSize(warpSize) {
  Sources sources(laneIds.begin(), laneIds.end());
  for (Value laneId : laneIds) {
    IdFormula formula(laneId, workgroup);
    areWarpsInRows |= scope == Scope::Warp && !workgroup.blockSize &&
                      formula.evaluate(int64_t(0)) && formula.usesThreadId;
    known[laneId] = matchPattern(laneId, m_Constant());
  }
  // In `%lane = %thread mod 32`, the thread differs too, even as an argument.
  for (size_t next = 0; next < std::min(sources.size(), maxValuesSearched);
       ++next) {
    Value value = sources[next];
    if (!value.getType().isIntOrIndex())
      continue;
    if (Operation *definer = value.getDefiningOp())
      sources.insert_range(definer->getOperands());
    else if (!isa<gpu::LaunchOp>(body))
      known[value] = false;
  }
}

Uniformity::Uniformity(Convergence &convergence, WarpOp warp,
                       const Uniformity *outer)
    : Uniformity(convergence, bodyAround(warp), Scope::Warp, warp.getWarpSize(),
                 Value(warp.getLaneid())) {
  this->outer = outer;
  // A loop can bring these back, and an open warp op no longer tells.
  for (OpResult result : warp->getResults()) {
    Sources captured;
    bool mayBeUniform = succeeded(addSources(warp, result, captured));
    if (captured.empty())
      known[result] = mayBeUniform;
    else
      passedOn[result] = captured.front();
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
    return succeeded(addSources(source, sources));
  };
  // The list grows during the loop.
  for (size_t next = 0; next < sources.size();)
    if (!mayBeUniform(sources[next++]))
      return known[value] = false;
  for (Value source : sources)
    known[source] = true;
  return true;
}

} // namespace lens::warp
