#include "lib/Passes/WarpDistribute/Workgroup.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace lens::warp {

constexpr int64_t maxThreadsOnDevices = 1024;
/// A stated block that is larger is ignored.
constexpr int64_t maxStatedThreads = 1 << 16;

bool isKernel(Operation *body) {
  return isa<gpu::LaunchOp>(body) || gpu::GPUDialect::isKernel(body) ||
         body->hasAttr(spirv::getEntryPointABIAttrName());
}

bool isBody(Operation *op) {
  return isa<gpu::LaunchOp, FunctionOpInterface, ModuleOp, gpu::GPUModuleOp>(
      op);
}

Operation *bodyAround(Operation *op) {
  while (Operation *parent = op->getParentOp()) {
    op = parent;
    if (isBody(op))
      break;
  }
  return op;
}

static spirv::EntryPointABIAttr entryPointOf(Operation *body) {
  return body->getAttrOfType<spirv::EntryPointABIAttr>(
      spirv::getEntryPointABIAttrName());
}

DenseI32ArrayAttr knownSizesOf(Operation *function, StringRef name) {
  return function->getAttrOfType<DenseI32ArrayAttr>(
      isa<gpu::GPUFuncOp>(function) && function->hasAttr(name)
          ? name.str()
          : "gpu." + name.str());
}

/// A size that is not known is 0.
static SmallVector<int64_t, 3> statedBlockSize(Operation *body) {
  if (auto launch = dyn_cast<gpu::LaunchOp>(body)) {
    auto [x, y, z] = launch.getBlockSizeOperandValues();
    return llvm::map_to_vector<3>(std::array{x, y, z}, [](Value size) {
      return getConstantIntValue(size).value_or(0);
    });
  }
  DenseI32ArrayAttr sizes = knownSizesOf(body, "known_block_size");
  if (auto entryPoint = entryPointOf(body); entryPoint && !sizes)
    sizes = entryPoint.getWorkgroupSize();
  return sizes ? SmallVector<int64_t, 3>(sizes.asArrayRef())
               : SmallVector<int64_t, 3>();
}

/// Adds the subgroup sizes that code for `target` may run with.
static void addSubgroupSizes(Attribute target, SmallVector<int64_t> &sizes) {
  if (auto environment = dyn_cast<spirv::TargetEnvAttr>(target)) {
    sizes.push_back(environment.getResourceLimits().getSubgroupSize());
  } else if (auto amd = dyn_cast<ROCDL::ROCDLTargetAttr>(target)) {
    // From gfx10 on, a chip has both sizes, and its name has four digits.
    bool has32 = amd.getChip().starts_with("gfx1");
    if (has32 && !amd.hasFlag("wave64") &&
        !amd.getFeatures().contains("+wavefrontsize64"))
      sizes.push_back(32);
    if (!has32 ||
        (amd.hasWave64() && !amd.getFeatures().contains("+wavefrontsize32")))
      sizes.push_back(64);
  } else if (target.getAbstractAttribute().getName() == "nvvm.target") {
    sizes.push_back(commonSubgroupSize);
  }
}

static SmallVector<int64_t> statedSubgroupSizes(Operation *body) {
  if (auto entryPoint = entryPointOf(body))
    if (std::optional<int> size = entryPoint.getSubgroupSize())
      return {*size};
  if (auto size = body->getAttrOfType<IntegerAttr>("intel_reqd_sub_group_size"))
    return {int64_t(size.getValue().getLimitedValue(maxStatedThreads))};
  SmallVector<int64_t> sizes;
  for (Operation *op = body; op && sizes.empty(); op = op->getParentOp()) {
    if (Attribute environment = op->getAttr(spirv::getTargetEnvAttrName()))
      addSubgroupSizes(environment, sizes);
    if (auto module = dyn_cast<gpu::GPUModuleOp>(op);
        module && module.getTargetsAttr())
      for (Attribute target : module.getTargetsAttr())
        addSubgroupSizes(target, sizes);
  }
  return sizes;
}

Workgroup Workgroup::statedFor(Operation *body) {
  Workgroup stated;
  SmallVector<int64_t, 3> block = statedBlockSize(body);
  auto isPlausible = [](int64_t size) {
    return size > 0 && size <= maxStatedThreads;
  };
  if (block.size() == 3 && llvm::all_of(block, isPlausible) &&
      isPlausible(llvm::product_of(block)))
    stated.blockSize = {block[0], block[1], block[2]};
  SmallVector<int64_t> sizes = statedSubgroupSizes(body);
  if (!sizes.empty() && llvm::all_of(sizes, isPlausible)) {
    stated.minSubgroupSize = *llvm::min_element(sizes);
    stated.maxSubgroupSize = *llvm::max_element(sizes);
  }
  return stated;
}

void Workgroup::include(const Workgroup &other) {
  if (blockSize != other.blockSize)
    blockSize.reset();
  if (minSubgroupSize == 0 ||
      (other.minSubgroupSize > 0 && other.minSubgroupSize < minSubgroupSize))
    minSubgroupSize = other.minSubgroupSize;
  maxSubgroupSize = maxSubgroupSize > 0 && other.maxSubgroupSize > 0
                        ? std::max(maxSubgroupSize, other.maxSubgroupSize)
                        : 0;
}

int64_t Workgroup::maxThreads() const {
  return blockSize ? llvm::product_of(*blockSize) : maxThreadsOnDevices;
}

int64_t Workgroup::shuffleGroupSize(int64_t warpSize) const {
  return std::max(warpSize, hasExactSubgroupSize() ? minSubgroupSize
                                                   : commonSubgroupSize);
}

} // namespace lens::warp
