#include "lib/Passes/MemRefToSPIRV/KernelStages.h"
#include "lib/Passes/MemRefToSPIRV/Storage.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;

namespace lens::storage {

/// Each argument of a kernel becomes a buffer with a binding.
static Error checkBinding(gpu::GPUFuncOp kernel, BlockArgument argument) {
  Type type = argument.getType();
  if (!isa<MemRefType>(type) && getElementTypeOrSelf(type).isInteger(1))
    return because("an argument of type {0} cannot be bound; pass an i32",
                   type);
  if (!type.isIntOrIndexOrFloat() &&
      !isa<BaseMemRefType, ComplexType, VectorType, spirv::PointerType>(type))
    return because("an argument of type {0} cannot be bound; pass a memref",
                   type);
  std::optional<StorageClass> space = classOf(type);
  if (auto given = kernel.getArgAttrOfType<spirv::InterfaceVarABIAttr>(
          argument.getArgNumber(), spirv::getInterfaceVarABIAttrName());
      given && !space)
    space = given.getStorageClass();
  if (!space || space == StorageClass::StorageBuffer ||
      space == StorageClass::Uniform ||
      (space == StorageClass::Image && isa<MemRefType>(type)))
    return Error::success();
  StringRef other;
  if (space == StorageClass::Workgroup)
    other = ", or allocate it in the kernel";
  else if (isPrivate(*space))
    other = ", or allocate it in the kernel, in Function memory";
  return because(
      "an argument in {0} memory cannot be bound; put it in StorageBuffer{1}",
      stringifyEnum(*space), other);
}

static Error checkKernel(gpu::GPUFuncOp kernel,
                         SymbolTableCollection &symbols) {
  for (BlockArgument argument : kernel.getArguments()) {
    if (Error objection = checkBinding(kernel, argument))
      return objection;
    auto name = StringAttr::get(kernel.getContext(),
                                kernel.getName() + "_arg_" +
                                    Twine(argument.getArgNumber()));
    if (symbols.lookupSymbolIn(kernel->getParentOp(), name))
      return because("an argument becomes the variable @{0}; rename what has "
                     "that name now",
                     name.getValue());
  }
  if (spirv::EntryPointABIAttr entry = spirv::lookupEntryPointABI(kernel))
    if (DenseI32ArrayAttr size = entry.getWorkgroupSize();
        !size || size.size() != 3 || *llvm::min_element(size.asArrayRef()) < 1)
      return because("give its spirv.entry_point_abi a workgroup_size of three "
                     "positive numbers");
  return Error::success();
}

static Error checkParameter(Type type) {
  std::optional<StorageClass> space = classOf(type);
  if (!space || space == StorageClass::StorageBuffer)
    return Error::success();
  if (!isPrivate(*space) && space != StorageClass::Workgroup &&
      space != StorageClass::Uniform && space != StorageClass::Image)
    return because("a shader has no buffers in {0} memory; use StorageBuffer",
                   stringifyEnum(*space));
  auto memref = cast<MemRefType>(type);
  if (Type texel = memref.getElementType();
      isImage(memref) && !texel.isInteger(32) && !texel.isF32())
    return because("the texels of an image are read as 32 bits; use i32, ui32 "
                   "or f32");
  if (!isImage(memref) &&
      (!memref.hasStaticShape() ||
       memref.getLayout().getAffineMap().getNumSymbols() > 0))
    return because("an array in {0} memory needs a static size; give it one, "
                   "or put it in StorageBuffer",
                   stringifyEnum(*space));
  return Error::success();
}

static bool callsItself(Operation *function, SymbolTableCollection &symbols) {
  DenseSet<Operation *> reached;
  SmallVector<Operation *> worklist = {function};
  while (!worklist.empty())
    worklist.pop_back_val()->walk([&](CallOpInterface call) {
      Operation *callee = call.resolveCallableInTable(&symbols);
      if (callee && reached.insert(callee).second)
        worklist.push_back(callee);
    });
  return reached.contains(function);
}

static Error checkFunction(FunctionOpInterface function,
                           SymbolTableCollection &symbols) {
  if (auto kernel = dyn_cast<gpu::GPUFuncOp>(*function))
    if (Error objection = checkKernel(kernel, symbols))
      return objection;
  if (function.isExternal())
    return because(
        "a shader cannot call an external function; give the function a "
        "body, or erase it");
  if (callsItself(function, symbols))
    return because("a shader cannot recurse; write a loop");
  for (Type type : function.getArgumentTypes())
    if (Error objection = checkParameter(type))
      return objection;
  return Error::success();
}

/// The buffers that `op` passes to a function, but for those that any shader
/// may pass.
static SmallVector<Type> passedBuffers(Operation *op) {
  if (!isa<CallOpInterface>(op))
    return {};
  return llvm::filter_to_vector(op->getOperandTypes(), [](Type type) {
    std::optional<StorageClass> space = classOf(type);
    return space && !isPrivate(*space) && space != StorageClass::Workgroup;
  });
}

/// The buffers that `op` gives, and that need not lead back to one variable.
static SmallVector<Type> chosenBuffers(Operation *op) {
  SmallVector<Type> types;
  if (auto function = dyn_cast<FunctionOpInterface>(op)) {
    llvm::append_range(types, function.getResultTypes());
  } else if (isa<RegionBranchOpInterface, arith::SelectOp, ub::PoisonOp>(op)) {
    llvm::append_range(types, op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
  }
  llvm::erase_if(types, [](Type type) { return !classOf(type); });
  return types;
}

bool needsVariablePointers(Operation *op) {
  return !passedBuffers(op).empty() || !chosenBuffers(op).empty();
}

static Error checkPointers(Operation *op,
                           const StorageTypeConverter &converter) {
  for (Type type : passedBuffers(op))
    if (classOf(type) != StorageClass::StorageBuffer ||
        !converter.allows(Capability::VariablePointersStorageBuffer))
      return because("passing {0} to a function needs variable pointers; run "
                     "inline first",
                     type);
  // VariablePointersStorageBuffer keeps each pointer within one buffer.
  for (Type type : chosenBuffers(op)) {
    if (converter.allows(Capability::VariablePointers) &&
        (classOf(type) == StorageClass::StorageBuffer ||
         classOf(type) == StorageClass::Workgroup))
      continue;
    if (isa<FunctionOpInterface>(op))
      return because("returning a {0} needs variable pointers; run inline "
                     "first, with the function private",
                     type);
    return because("choosing a {0} at run time needs variable pointers; "
                   "choose between the accesses instead",
                   type);
  }
  return Error::success();
}

/// Upstream's pattern takes a memref to be an array of its elements.
static Error checkMatrixAccess(Value memref,
                               const StorageTypeConverter &converter) {
  auto type = cast<MemRefType>(memref.getType());
  std::optional<Storage> storage =
      llvm::expectedToOptional(Storage::of(type, converter));
  if (!storage || (!storage->isPacked && storage->cellsPerEntry == 1))
    return Error::success();
  return because("a matrix needs a buffer of plain {0}; put it in "
                 "StorageBuffer, use no atomics on it, and give the target "
                 "the capabilities for that type",
                 type.getElementType());
}

static Error checkRules(Operation *op, const StorageTypeConverter &converter,
                        SymbolTableCollection &symbols) {
  if (Error objection = checkPointers(op, converter))
    return objection;
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return checkFunction(function, symbols);
  if (auto store = dyn_cast<memref::StoreOp>(op);
      store && classOf(store.getMemRefType()) == StorageClass::Uniform)
    return because("Uniform memory is read-only; store to a StorageBuffer");
  if (auto load = dyn_cast<gpu::SubgroupMmaLoadMatrixOp>(op))
    return checkMatrixAccess(load.getSrcMemref(), converter);
  if (auto store = dyn_cast<gpu::SubgroupMmaStoreMatrixOp>(op))
    return checkMatrixAccess(store.getDstMemref(), converter);
  if (isa<gpu::BlockDimOp>(op) && !op->getParentOfType<gpu::GPUFuncOp>())
    return because("the kernels of this module do not have one workgroup_size; "
                   "run inline first, with the function private");
  if (isa<gpu::AllReduceOp>(op))
    return because("a shader reduces only over a subgroup; use "
                   "gpu.subgroup_reduce, and combine the results in workgroup "
                   "memory");
  if (isa<gpu::LaneIdOp, gpu::NumSubgroupsOp, gpu::SubgroupIdOp,
          gpu::SubgroupSizeOp>(op)) {
    if (converter.getTargetEnv().getVersion() < spirv::Version::V_1_3)
      return because("subgroups need SPIR-V 1.3; raise the version in "
                     "spirv.target_env");
    return checkTargetHas(Capability::GroupNonUniform, "it", converter);
  }
  return Error::success();
}

LogicalResult checkShaderRules(gpu::GPUModuleOp module,
                               const StorageTypeConverter &converter) {
  SymbolTableCollection symbols;
  WalkResult search = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    Error objection = checkRules(op, converter, symbols);
    if (!objection)
      return WalkResult::advance();
    emitError(op->getLoc()) << "Vulkan would reject this '" << op->getName()
                            << "': " << toString(std::move(objection));
    return WalkResult::interrupt();
  });
  return failure(search.wasInterrupted());
}

} // namespace lens::storage
