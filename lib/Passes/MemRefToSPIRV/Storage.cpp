#include "lib/Passes/MemRefToSPIRV/Storage.h"
#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Conversion/MemRefToSPIRV/MemRefToSPIRV.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;

namespace lens::storage {

/// Vulkan wants the entries of an array in Uniform memory a multiple of this
/// apart.
constexpr unsigned uniformEntryBits = 128;

static Error becauseTargetLacks(const Twine &purpose, StringRef kind,
                                StringRef name,
                                const spirv::TargetEnv &target) {
  bool isAbsent =
      target.getAttr() == spirv::getDefaultTargetEnv(target.getContext());
  return because("{0} needs the {1} {2}; {3}", purpose, kind, name,
                 isAbsent ? "give the module a spirv.target_env that has it"
                          : "add it to spirv.target_env");
}

Error checkTargetHas(Capability capability, const Twine &purpose,
                     const StorageTypeConverter &converter) {
  if (converter.allows(capability))
    return Error::success();
  return becauseTargetLacks(purpose, "capability", stringifyEnum(capability),
                            converter.getTargetEnv());
}

static Error checkAvailable(Type type, const Twine &purpose,
                            const spirv::TargetEnv &target) {
  SmallVector<ArrayRef<Capability>> capabilities;
  SmallVector<ArrayRef<spirv::Extension>> extensions;
  cast<spirv::SPIRVType>(type).getCapabilities(capabilities);
  cast<spirv::SPIRVType>(type).getExtensions(extensions);
  for (ArrayRef<Capability> choice : capabilities)
    if (!target.allows(choice))
      return becauseTargetLacks(purpose, "capability",
                                stringifyEnum(choice.front()), target);
  for (ArrayRef<spirv::Extension> choice : extensions)
    if (!target.allows(choice))
      return becauseTargetLacks(purpose, "extension",
                                stringifyEnum(choice.front()), target);
  return Error::success();
}

Error checkConverts(Type type, const StorageTypeConverter &converter) {
  if (auto memref = dyn_cast<MemRefType>(type); memref && !isImage(memref))
    return Storage::of(memref, converter).takeError();
  Type wanted = converter.convertType(type);
  if (auto complex = dyn_cast<ComplexType>(type); complex && !wanted)
    wanted = complex.getElementType();
  else if (!wanted)
    wanted = type;
  if (auto vector = dyn_cast<VectorType>(wanted);
      vector && vector.getNumElements() > 4 &&
      !converter.allows(Capability::Kernel) &&
      !converter.allows(Capability::Vector16))
    return because("a shader's vectors have up to four lanes; split {0}", type);
  if (isa<spirv::SPIRVType>(wanted))
    if (Error lack = checkAvailable(wanted, formatv("{0}", type),
                                    converter.getTargetEnv()))
      return lack;
  if (!converter.convertType(type))
    return because("SPIR-V has no type for {0}", type);
  return Error::success();
}

Expected<Scalar> Scalar::of(Type source,
                            const StorageTypeConverter &converter) {
  if (!source.isIntOrIndexOrFloat())
    return because("SPIR-V cannot store elements of type {0}", source);
  if (Error objection = checkConverts(source, converter))
    return objection;
  Scalar scalar{source, converter.convertType(source)};
  if (source.isIndex())
    scalar.bits = converter.getIndexTypeBitwidth();
  else
    scalar.bits = scalar.isBool() ? converter.getOptions().boolNumBits
                                  : source.getIntOrFloatBitWidth();
  if (scalar.isBool())
    if (Error error = checkBoolBits(scalar.bits))
      return error;
  if (!llvm::isPowerOf2_32(scalar.bits))
    return because("elements of {0} bits do not pack into words; widen them",
                   scalar.bits);
  return scalar;
}

bool isTable(memref::GlobalOp global) {
  return global.getConstant() && !global.isExternal() &&
         !global.isUninitialized();
}

bool isImage(MemRefType type) {
  return type.getMemorySpace() ==
         spirv::StorageClassAttr::get(type.getContext(), StorageClass::Image);
}

bool hasAtomicFloatAdd(memref::AtomicRMWOp op, const spirv::TargetEnv &target) {
  return op.getKind() == arith::AtomicRMWKind::addf &&
         target.allows(spirv::Extension::SPV_EXT_shader_atomic_float_add) &&
         ((op.getType().isF32() &&
           target.allows(Capability::AtomicFloat32AddEXT)) ||
          (op.getType().isF64() &&
           target.allows(Capability::AtomicFloat64AddEXT)));
}

bool isPrivate(StorageClass space) {
  return space == StorageClass::Function || space == StorageClass::Private;
}

std::optional<spirv::Scope> Storage::atomicScope() const {
  if (space() == StorageClass::Workgroup)
    return spirv::Scope::Workgroup;
  if (llvm::is_contained({StorageClass::StorageBuffer,
                          StorageClass::PhysicalStorageBuffer,
                          StorageClass::CrossWorkgroup, StorageClass::Generic},
                         space()))
    return spirv::Scope::Device;
  return std::nullopt;
}

/// A cell that is one element, or null if the target cannot load such a thing
/// from `space`, or cannot compute with it.
static Type nativeCellFor(const Storage &storage, StorageClass space,
                          const StorageTypeConverter &converter) {
  const Scalar &scalar = storage.scalar;
  Type cell = storage.value;
  if (scalar.isBool())
    cell = IntegerType::get(cell.getContext(), scalar.bits);
  if (scalar.bits < 8 || bitsIn(cell) != scalar.bits)
    return {};
  const spirv::TargetEnv &target = converter.getTargetEnv();
  for (Type needed : {cell, Type(spirv::PointerType::get(cell, space))})
    if (llvm::errorToBool(checkAvailable(needed, "", target)))
      return {};
  return cell;
}

/// How many elements lie from the start of the buffer to the end of `type`, or
/// 0 if that is known only at run time.
static Expected<int64_t> lengthOf(MemRefType type, unsigned indexBits) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)))
    return because("the layout of {0} is not strided; run normalize-memrefs "
                   "first",
                   type);
  if (llvm::is_contained(type.getShape(), 0))
    return because("{0} is empty, and a SPIR-V array cannot be", type);

  bool isStatic = type.hasStaticShape() && ShapedType::isStatic(offset) &&
                  ShapedType::isStaticShape(strides);
  // Wide enough for any product. `padded` is upstream's length, which is kept
  // where it is enough, so that the two conversions agree on the type.
  __int128 last = 0, padded = 1, count = 1;
  __int128 limit = __int128(1) << (indexBits - 1);
  auto fits = [&](__int128 number) {
    return -limit <= number && number <= limit;
  };
  bool isSmall = ShapedType::isDynamic(offset) || fits(offset);
  for (auto [size, stride] : llvm::zip(type.getShape(), strides)) {
    if (ShapedType::isStatic(size) && type.getLayout().isIdentity())
      isSmall = isSmall && fits(count *= size);
    if (ShapedType::isDynamic(stride) || !(isSmall = isSmall && fits(stride)) ||
        ShapedType::isDynamic(size))
      continue;
    last += std::max<__int128>(__int128(size - 1) * stride, 0);
    padded = std::max(padded, __int128(size) * stride);
    isSmall = fits(last);
  }
  __int128 length = isStatic ? offset + std::max(last + 1, padded) : 0;
  if (!isSmall || !fits(length))
    return because("{0} has more elements than a {1}-bit index can number{2}",
                   type, indexBits,
                   indexBits < 64 ? "; split it, or set use-64bit-index" : "");
  if (isStatic && length <= 0)
    return because("{0} lies before the start of its buffer", type);
  return int64_t(length);
}

static Expected<Type> pointeeFor(MemRefType type, const Storage &storage,
                                 StorageClass space,
                                 const StorageTypeConverter &converter) {
  Expected<int64_t> length = lengthOf(type, converter.getIndexTypeBitwidth());
  if (!length)
    return length.takeError();
  unsigned entryBits = storage.cellBits() * storage.cellsPerEntry;
  uint64_t entries = llvm::divideCeil(
      llvm::SaturatingMultiply<uint64_t>(*length, storage.elementBits()),
      entryBits);
  if (entries > INT32_MAX)
    return because("{0} is too long for a SPIR-V array; give it a dynamic size",
                   type);

  bool hasLayout = llvm::is_contained(
      {StorageClass::StorageBuffer, StorageClass::PhysicalStorageBuffer,
       StorageClass::Uniform, StorageClass::PushConstant},
      space);
  unsigned stride = hasLayout ? entryBits / 8 : 0;
  Type entry = storage.cell;
  if (storage.cellsPerEntry > 1)
    entry = VectorType::get(storage.cellsPerEntry, entry);
  Type array = entries > 0 ? Type(spirv::ArrayType::get(entry, entries, stride))
                           : spirv::RuntimeArrayType::get(entry, stride);
  if (converter.allows(Capability::Kernel))
    return entries > 0 ? array : storage.cell;
  if (hasLayout)
    return spirv::StructType::get(array, /*offsetInfo=*/0);
  return spirv::StructType::get(array);
}

Error checkBoolBits(unsigned bits) {
  if (bits > 32 || !llvm::isPowerOf2_32(bits))
    return because("bool-num-bits must be a power of two up to 32");
  return Error::success();
}

std::optional<StorageClass> classOf(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    if (auto space = dyn_cast_if_present<spirv::StorageClassAttr>(
            memref.getMemorySpace()))
      return space.getValue();
  return std::nullopt;
}

static Expected<StorageClass> spaceOf(MemRefType type) {
  if (std::optional<StorageClass> known = classOf(type))
    return *known;
  Attribute space = type.getMemorySpace();
  if (!space || spirv::mapMemorySpaceToVulkanStorageClass(space))
    return because("the memory space of {0} is not a storage class; run "
                   "map-memref-spirv-storage-class first",
                   type);
  return because("no storage class is known for the memory space {0}; write a "
                 "#spirv.storage_class",
                 space);
}

static Expected<Storage> choose(MemRefType type,
                                const StorageTypeConverter &converter) {
  Expected<StorageClass> space = spaceOf(type);
  if (!space)
    return space.takeError();
  if (isImage(type))
    return because("an image can only be loaded from");

  Storage storage;
  Type element = type.getElementType(), lane = element;
  if (auto vector = dyn_cast<VectorType>(element)) {
    lane = vector.getElementType();
    if (vector.isScalable() || vector.getRank() > 1 || lane.isInteger(1))
      return because("SPIR-V cannot store elements of type {0}", element);
    storage.lanes = vector.getNumElements();
  } else if (auto complex = dyn_cast<ComplexType>(element)) {
    lane = complex.getElementType();
    storage.lanes = 2;
  }
  if (Error objection = Scalar::of(lane, converter).moveInto(storage.scalar))
    return objection;
  for (Type needed : {element, Type(IndexType::get(type.getContext()))})
    if (Error objection = checkConverts(needed, converter))
      return objection;
  storage.value = converter.convertType(element);

  bool isShader = !converter.allows(Capability::Kernel);
  // spirv-lower-abi-attrs would give three lanes a stride that Vulkan forbids.
  bool isWords = converter.needsWords(type) || (isShader && storage.lanes == 3);
  // Padding would move the elements, so each entry is filled with several.
  bool fillsEntries = isShader && *space == StorageClass::Uniform &&
                      (isWords || storage.elementBits() < uniformEntryBits);
  if (fillsEntries && (storage.lanes > 1 || storage.scalar.bits < 32))
    isWords = true;
  if (!isWords)
    storage.cell = nativeCellFor(storage, *space, converter);
  storage.isPacked = !storage.cell;
  if (storage.isPacked)
    storage.cell =
        IntegerType::get(type.getContext(), storage.scalar.wordBits());
  if (fillsEntries)
    storage.cellsPerEntry = uniformEntryBits / storage.cellBits();
  Expected<Type> pointee = pointeeFor(type, storage, *space, converter);
  if (!pointee)
    return pointee.takeError();
  storage.pointer = spirv::PointerType::get(*pointee, *space);
  if (Error objection = checkAvailable(
          storage.pointer,
          formatv("{0} in {1} memory", element, stringifyEnum(*space)),
          converter.getTargetEnv()))
    return objection;
  return storage;
}

Expected<Storage> Storage::of(MemRefType type,
                              const StorageTypeConverter &converter) {
  if (std::shared_ptr<const Storage> known = converter.chosen.lookup(type))
    return *known;
  Expected<Storage> storage = choose(type, converter);
  if (storage)
    converter.chosen[type] = std::make_shared<Storage>(*storage);
  return storage;
}

Expected<Storage> Storage::ofTable(MemRefType type,
                                   const StorageTypeConverter &converter) {
  Expected<Storage> storage =
      of(MemRefType::Builder(type).setMemorySpace(spirv::StorageClassAttr::get(
             type.getContext(), StorageClass::Function)),
         converter);
  if (!storage)
    return storage;
  // MLIR has constants for arrays, but none for structs.
  if (auto whole =
          dyn_cast<spirv::StructType>(storage->pointer.getPointeeType()))
    storage->pointer = spirv::PointerType::get(whole.getElementType(0),
                                               StorageClass::Function);
  return storage;
}

} // namespace lens::storage
