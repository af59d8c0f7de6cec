#include "lib/Passes/MemRefToSPIRV/Element.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace mlir::spirv;

namespace lens::storage {

/// In a graph region, casts can form a cycle.
constexpr unsigned maxCasts = 64;

bool isCast(Operation *op) {
  return isa_and_present<memref::AssumeAlignmentOp, memref::CastOp,
                         memref::ReinterpretCastOp>(op) &&
         isa<MemRefType>(op->getOperand(0).getType());
}

Expected<View> View::of(Value memref) {
  View view{cast<TypedValue<MemRefType>>(memref)};
  view.strides.resize(view.base.getType().getRank());
  auto learn = [](OpFoldResult &known, OpFoldResult said) {
    if (!known && getConstantIntValue(said) != ShapedType::kDynamic)
      known = said;
  };
  auto learnAll = [&](OpFoldResult offset, ArrayRef<OpFoldResult> strides) {
    learn(view.offset, offset);
    for (auto [known, said] : llvm::zip_equal(view.strides, strides))
      learn(known, said);
  };
  MLIRContext *context = memref.getContext();
  bool isReinterpreted = false;
  for (unsigned casts = 0; casts <= maxCasts; ++casts) {
    if (!isReinterpreted && view.base.getType().isStrided()) {
      auto [strides, offset] = view.base.getType().getStridesAndOffset();
      learnAll(getAsIndexOpFoldResult(context, offset),
               getAsIndexOpFoldResult(context, strides));
    }
    Operation *op = view.base.getDefiningOp();
    if (!isCast(op))
      return view;
    // Its offset counts from the start of the buffer, whatever its source's is.
    if (auto reinterpret = dyn_cast<memref::ReinterpretCastOp>(op);
        reinterpret && !std::exchange(isReinterpreted, true))
      learnAll(reinterpret.getMixedOffsets().front(),
               reinterpret.getMixedStrides());
    view.base = cast<TypedValue<MemRefType>>(op->getOperand(0));
  }
  return because("its memref comes through more than {0} casts; run "
                 "canonicalize first",
                 maxCasts);
}

bool View::hasLostStart() const {
  return ShapedType::isDynamic(base.getType().getStridesAndOffset().second);
}

bool View::isTable(const StorageTypeConverter &converter) const {
  auto global = dyn_cast_if_present<memref::GlobalOp>(
      converter.globalOf(base.getDefiningOp()));
  return global && lens::storage::isTable(global);
}

/// A table leaves the memory space that its type names, so nothing may take its
/// pointer.
static Error checkOnlyLoaded(Operation *table) {
  for (Operation *user : table->getUsers()) {
    if (isCast(user)) {
      if (Error objection = checkOnlyLoaded(user))
        return objection;
    } else if (!isa<memref::LoadOp>(user)) {
      StringRef hint;
      if (isa<CallOpInterface>(user))
        hint = "; run inline first";
      else if (isa<ViewLikeOpInterface>(user))
        hint = "; run lens-fold-memref-aliases first";
      return because("only loads may use a constant global, and '{0}' does{1}",
                     user->getName(), hint);
    }
  }
  return Error::success();
}

Expected<Storage> View::storage(const StorageTypeConverter &converter) const {
  if (!isTable(converter))
    return Storage::of(base.getType(), converter);
  if (Error objection = checkOnlyLoaded(base.getDefiningOp()))
    return objection;
  return Storage::ofTable(base.getType(), converter);
}

static bool pointsToCell(const Storage &storage) {
  return storage.pointer.getPointeeType() == storage.cell;
}

Error checkAddressable(Value memref, const StorageTypeConverter &converter) {
  Expected<View> view = View::of(memref);
  if (!view)
    return view.takeError();
  Expected<Storage> storage = view->storage(converter);
  if (!storage)
    return storage.takeError();
  if (memref != view->base)
    if (Error objection = checkConverts(memref.getType(), converter))
      return objection;
  StringRef hint =
      "make it static, or pass a 1-D buffer and reinterpret_cast that";
  if (view->base.getDefiningOp<memref::MemorySpaceCastOp>())
    hint = "cast the memory space first, and reinterpret_cast the result";
  else if (view->base.getDefiningOp<ViewLikeOpInterface>())
    hint = "run lens-fold-memref-aliases first";
  if (view->hasLostStart())
    return because(
        "{0} has a dynamic offset, which a pointer does not carry; {1}",
        view->base.getType(), hint);
  if (llvm::is_contained(view->strides, OpFoldResult()))
    return because(
        "{0} has a dynamic stride, which a pointer does not carry; {1}",
        view->base.getType(), hint);
  if (pointsToCell(*storage))
    return checkTargetHas(Capability::Addresses, "a buffer of dynamic size",
                          converter);
  return Error::success();
}

/// The number of an element, from the start of its buffer.
static Value linearize(const View &view, ValueRange indices, Type indexType,
                       const Emitter &emit,
                       ConversionPatternRewriter &rewriter) {
  auto valueOf = [&](OpFoldResult number) {
    if (std::optional<int64_t> known = getConstantIntValue(number))
      return emit.constant(indexType, *known);
    return rewriter.getRemappedValue(cast<Value>(number));
  };
  Value sum = isZeroInteger(view.offset) ? Value() : valueOf(view.offset);
  for (auto [index, stride] : llvm::zip(indices, view.strides)) {
    Value term = isOneInteger(stride)
                     ? index
                     : emit.apply<IMulOp>(index, valueOf(stride));
    sum = sum ? emit.apply<IAddOp>(sum, term) : term;
  }
  return sum ? sum : emit.constant(indexType, 0);
}

Element::Element(Operation *access, const View &view, ValueRange indices,
                 const StorageTypeConverter &converter,
                 ConversionPatternRewriter &rewriter)
    : emit{rewriter, access->getLoc()},
      storage(cantFail(view.storage(converter))), access(access) {
  base = rewriter.getRemappedValue(view.base);
  Value number =
      linearize(view, indices, converter.getIndexType(), emit, rewriter);
  unsigned elementBits = storage.elementBits(), cellBits = storage.cellBits();
  if (elementBits == cellBits) {
    firstCell = number;
  } else if (elementBits > cellBits) {
    firstCell = emit.apply<IMulOp>(number, elementBits / cellBits);
  } else {
    Value perCell = emit.constant(number.getType(), cellBits / elementBits);
    firstCell = emit.apply<UDivOp>(number, perCell);
    Value place =
        emit.resize(emit.apply<UModOp>(number, perCell), storage.cell);
    firstBit = emit.apply<IMulOp>(place, elementBits);
  }
}

Value Element::pointer(unsigned cell) const {
  Value index = cell == 0 ? firstCell : emit.apply<IAddOp>(firstCell, cell);
  if (pointsToCell(storage))
    return emit.create<PtrAccessChainOp>(base, index, ValueRange());
  if (isa<ArrayType>(storage.pointer.getPointeeType()))
    return emit.create<AccessChainOp>(base, index);
  Value member = emit.constant(emit.builder.getI32Type(), 0);
  if (storage.cellsPerEntry == 1)
    return emit.create<AccessChainOp>(base, ValueRange{member, index});
  Value entry = emit.apply<UDivOp>(index, storage.cellsPerEntry);
  Value lane = emit.apply<UModOp>(index, storage.cellsPerEntry);
  return emit.create<AccessChainOp>(base, ValueRange{member, entry, lane});
}

std::pair<MemoryAccessAttr, IntegerAttr>
Element::memoryOperands(unsigned cell) const {
  auto flags = MemoryAccess::None;
  if (auto given = access->getAttrOfType<MemoryAccessAttr>("memory_access"))
    flags = given.getValue();
  else if (access->getAttr("nontemporal") == emit.builder.getBoolAttr(true))
    flags = MemoryAccess::Nontemporal;

  auto given = access->getAttrOfType<IntegerAttr>("alignment");
  if (given || storage.space() == StorageClass::PhysicalStorageBuffer)
    flags = flags | MemoryAccess::Aligned;
  if (flags == MemoryAccess::None)
    return {};
  auto attribute = emit.builder.getAttr<MemoryAccessAttr>(flags);
  if (!bitEnumContainsAll(flags, MemoryAccess::Aligned))
    return {attribute, nullptr};

  // A stated alignment is that of the element, and a word is always aligned.
  uint64_t bytes = storage.cellBits() / 8;
  if (given && cell == 0)
    bytes = std::max(given.getValue().getLimitedValue(1 << 30),
                     storage.isPacked ? bytes : 1);
  return {attribute, emit.builder.getI32IntegerAttr(bytes)};
}

Value Element::loadCell(Value from, unsigned cell) const {
  auto [flags, alignment] = memoryOperands(cell);
  return emit.create<LoadOp>(from, flags, alignment);
}

void Element::storeCell(Value to, Value value, unsigned cell) const {
  auto [flags, alignment] = memoryOperands(cell);
  emit.create<StoreOp>(to, value, flags, alignment);
}

Value Element::shiftDown(Value word) const {
  return firstBit ? emit.apply<ShiftRightLogicalOp>(word, firstBit) : word;
}

Value Element::shiftUp(Value bits) const {
  return firstBit ? emit.apply<ShiftLeftLogicalOp>(bits, firstBit) : bits;
}

Value Element::neighbours() const {
  Value own = emit.constant(
      storage.cell, llvm::maskTrailingOnes<uint64_t>(storage.elementBits()));
  return emit.create<NotOp>(shiftUp(own));
}

Value Element::replaceIn(Value word, Value bits) const {
  if (!firstBit)
    return bits;
  Value others = emit.apply<BitwiseAndOp>(word, neighbours());
  return emit.apply<BitwiseOrOp>(others, shiftUp(bits));
}

} // namespace lens::storage
