#include "lib/Passes/MemRefToSPIRV/ShaderRules.h"
#include "lib/Passes/MemRefToSPIRV/Storage.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;

namespace lens::storage {

/// Each argument of a kernel becomes a buffer with a binding.
static Error checkArgument(Type type) {
  if (!isa<MemRefType>(type) && getElementTypeOrSelf(type).isInteger(1))
    return because("an argument of type {0} cannot be bound; pass an i32",
                   type);
  std::optional<StorageClass> space = classOf(type);
  if (space == StorageClass::PhysicalStorageBuffer ||
      space == StorageClass::PushConstant)
    return because("an argument in {0} memory cannot be bound; put it in "
                   "StorageBuffer",
                   stringifyEnum(*space));
  return Error::success();
}

/// Whether a pointer to such memory may be a value that is only known at run
/// time.
static bool mayVary(StorageClass space, const StorageTypeConverter &converter) {
  if (space == StorageClass::StorageBuffer)
    return converter.allows(Capability::VariablePointersStorageBuffer);
  return space == StorageClass::PhysicalStorageBuffer ||
         (space == StorageClass::Workgroup &&
          converter.allows(Capability::VariablePointers));
}

static Error checkRules(Operation *op, const StorageTypeConverter &converter) {
  if (auto kernel = dyn_cast<gpu::GPUFuncOp>(op))
    for (Type type : kernel.getArgumentTypes())
      if (Error objection = checkArgument(type))
        return objection;

  if (auto store = dyn_cast<memref::StoreOp>(op);
      store && classOf(store.getMemRefType()) == StorageClass::Uniform)
    return because("Uniform memory is read-only; store to a StorageBuffer");

  if (isa<CallOpInterface>(op))
    for (Type type : op->getOperandTypes())
      if (std::optional<StorageClass> space = classOf(type);
          space && !isPrivate(*space) && space != StorageClass::Workgroup &&
          !mayVary(*space, converter))
        return because("passing {0} to a function needs variable pointers; "
                       "run inline first",
                       type);

  if (isa<CallOpInterface, RegionBranchOpInterface, arith::SelectOp>(op))
    for (Type type : op->getResultTypes())
      if (std::optional<StorageClass> space = classOf(type);
          space && !mayVary(*space, converter))
        return because("choosing a {0} at run time needs variable pointers; "
                       "choose between the accesses instead",
                       type);
  return Error::success();
}

LogicalResult checkShaderRules(gpu::GPUModuleOp module,
                               const StorageTypeConverter &converter) {
  WalkResult search = module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    Error objection = checkRules(op, converter);
    if (!objection)
      return WalkResult::advance();
    emitError(op->getLoc()) << "Vulkan would reject this '" << op->getName()
                            << "': " << toString(std::move(objection));
    return WalkResult::interrupt();
  });
  return failure(search.wasInterrupted());
}

} // namespace lens::storage
