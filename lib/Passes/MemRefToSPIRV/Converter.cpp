#include "lib/Passes/MemRefToSPIRV/Element.h"

using namespace mlir;

namespace lens {

/// SPIR-V's atomics are on integers of 32 or 64 bits, and only a kernel can
/// cast a pointer to get at them.
static bool needsIntegerWords(memref::AtomicRMWOp op,
                              const spirv::TargetEnv &target) {
  auto space = storage::classOf(op.getMemRefType());
  if (!space || storage::isPrivate(*space))
    return false;
  if (op.getType().getIntOrFloatBitWidth() < 32)
    return true;
  return isa<FloatType>(op.getType()) &&
         !storage::hasAtomicFloatAdd(op, target) &&
         !target.allows(spirv::Capability::Kernel);
}

StorageTypeConverter::StorageTypeConverter(
    Operation *scope, spirv::TargetEnvAttr target,
    const SPIRVConversionOptions &options)
    : SPIRVTypeConverter(target, options), scope(scope) {
  SymbolTableCollection tables;
  scope->walk([&](Operation *op) {
    if (auto get = dyn_cast<memref::GetGlobalOp>(op))
      globals[op] = tables.lookupNearestSymbolFrom(op, get.getNameAttr());
    if (auto atomic = dyn_cast<memref::AtomicRMWOp>(op);
        atomic && needsIntegerWords(atomic, getTargetEnv()))
      inWords.insert(
          {atomic.getType(), atomic.getMemRefType().getMemorySpace()});
    if (op->getParentOp() &&
        op->getParentOp()->hasTrait<OpTrait::SymbolTable>())
      if (auto name =
              op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
        symbols.insert(name);
  });

  // This rule is tried before upstream's, which then handles only images.
  addConversion([this](MemRefType type) -> std::optional<Type> {
    if (storage::isImage(type))
      return std::nullopt;
    auto choice = llvm::expectedToOptional(storage::Storage::of(type, *this));
    return choice ? Type(choice->pointer) : Type();
  });

  // A rule for values turns off the cache of types, so it is added on demand.
  if (globals.empty())
    return;
  addConversion([this](Value value) -> std::optional<Type> {
    if (!isa<MemRefType>(value.getType()))
      return std::nullopt;
    auto view = llvm::expectedToOptional(storage::View::of(value));
    if (!view || !view->isTable(*this))
      return std::nullopt;
    auto choice = llvm::expectedToOptional(view->storage(*this));
    return choice ? Type(choice->pointer) : Type();
  });
}

std::string StorageTypeConverter::nameWorkgroupBuffer() const {
  std::string name;
  do
    name = formatv("__workgroup_mem__{0}", bufferCount++);
  while (symbols.contains(name));
  return name;
}

} // namespace lens
