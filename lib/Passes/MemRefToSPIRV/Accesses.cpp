// Loads and stores.

#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"

using namespace mlir;
using namespace mlir::spirv;

namespace lens::storage {

static Value load(const Element &element) {
  const auto &[emit, storage] = std::tie(element.emit, element.storage);
  if (!storage.isPacked) {
    Value cell = element.loadCell(element.pointer());
    return storage.scalar.isBool() ? emit.decode(cell, storage.scalar) : cell;
  }
  SmallVector<Value> lanes;
  Value word;
  for (unsigned lane : llvm::seq(storage.lanes)) {
    auto [cell, bit] =
        std::div(int(lane * storage.scalar.bits), int(storage.cellBits()));
    if (bit == 0)
      word = element.shiftDown(element.loadCell(element.pointer(cell), cell));
    lanes.push_back(emit.decode(
        bit == 0 ? word : emit.apply<ShiftRightLogicalOp>(word, bit),
        storage.scalar));
  }
  return emit.join(lanes, storage.value);
}

/// The element's bits, from the lowest of the first word on.
static SmallVector<Value> pack(const Element &element, Value value) {
  const auto &[emit, storage] = std::tie(element.emit, element.storage);
  SmallVector<Value> words;
  for (auto [lane, scalar] : llvm::enumerate(emit.split(value))) {
    Value bits = emit.encode(scalar, storage.scalar);
    if (unsigned bit = lane * storage.scalar.bits % storage.cellBits())
      words.back() = emit.apply<BitwiseOrOp>(
          words.back(), emit.apply<ShiftLeftLogicalOp>(bits, bit));
    else
      words.push_back(bits);
  }
  return words;
}

static void store(const Element &element, Value value) {
  const auto &[emit, storage] = std::tie(element.emit, element.storage);
  if (!storage.isPacked) {
    if (storage.scalar.isBool())
      value = emit.resize(emit.encode(value, storage.scalar), storage.cell);
    return element.storeCell(element.pointer(), value);
  }
  SmallVector<Value> words = pack(element, value);
  if (!storage.sharesCells()) {
    for (auto [cell, word] : llvm::enumerate(words))
      element.storeCell(element.pointer(cell), word, cell);
    return;
  }
  Value pointer = element.pointer();
  if (storage.isPrivate())
    return element.storeCell(
        pointer, element.replaceIn(element.loadCell(pointer), words.front()));
  // Other invocations may be writing the neighbours. A store orders nothing.
  Scope scope = *storage.atomicScope();
  emit.create<AtomicAndOp>(storage.cell, pointer, scope, MemorySemantics::None,
                           element.neighbours());
  emit.create<AtomicOrOp>(storage.cell, pointer, scope, MemorySemantics::None,
                          element.shiftUp(words.front()));
}

/// The first channel of a texel. Its coordinates go from the innermost.
static Value fetchTexel(const Emitter &emit, Value pointer, AffineMap layout,
                        ValueRange indices) {
  Value sampled = emit.create<LoadOp>(pointer);
  auto type =
      cast<ImageType>(cast<SampledImageType>(sampled.getType()).getImageType());
  Value image = emit.create<ImageOp>(type, sampled);
  SmallVector<Value> coordinates;
  for (unsigned result : llvm::reverse(llvm::seq(layout.getNumResults())))
    coordinates.push_back(indices[layout.getDimPosition(result)]);
  Value texel = emit.create<ImageFetchOp>(
      VectorType::get(4, type.getElementType()), image,
      emit.join(coordinates,
                VectorType::get(indices.size(), indices.front().getType())),
      ImageOperandsAttr(), ValueRange());
  return emit.create<CompositeExtractOp>(texel, ArrayRef<int32_t>{0});
}

Error checkOp(memref::LoadOp op, const StorageTypeConverter &converter) {
  MemRefType type = op.getMemRefType();
  if (!isImage(type))
    return checkAddressable(op.getMemref(), converter);
  if (!type.getLayout().getAffineMap().isPermutation())
    return because("the layout of an image must be a permutation");
  if (Error objection = checkConverts(type, converter))
    return objection;
  if (!op.getType().isIntOrFloat() || op.getType().isInteger(1))
    return because("an image cannot hold {0}; use i32", op.getType());
  if (converter.convertType(op.getType()).getIntOrFloatBitWidth() !=
      op.getType().getIntOrFloatBitWidth())
    return because("the target has no {0}, which the image holds",
                   op.getType());
  return Error::success();
}

Error checkOp(memref::StoreOp op, const StorageTypeConverter &converter) {
  if (Error objection = checkAddressable(op.getMemref(), converter))
    return objection;
  Storage storage = cantFail(Storage::of(op.getMemRefType(), converter));
  if (storage.sharesCells() && !storage.isPrivate() && !storage.atomicScope())
    return because(
        "a part of a word is stored with atomics, and {0} memory has "
        "none",
        stringifyEnum(storage.space()));
  return Error::success();
}

namespace {

struct ConvertLoad : StoragePattern<memref::LoadOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::LoadOp op) const override {
    return checkOp(op, converter);
  }

  void rewrite(memref::LoadOp op, Adaptor adaptor,
               Rewriter &rewriter) const override {
    if (MemRefType type = op.getMemRefType(); isImage(type))
      return rewriter.replaceOp(op, fetchTexel({rewriter, op.getLoc()},
                                               adaptor.getMemref(),
                                               type.getLayout().getAffineMap(),
                                               adaptor.getIndices()));
    rewriter.replaceOp(op, load({op, adaptor, converter, rewriter}));
  }
};

struct ConvertStore : StoragePattern<memref::StoreOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::StoreOp op) const override {
    return checkOp(op, converter);
  }

  void rewrite(memref::StoreOp op, Adaptor adaptor,
               Rewriter &rewriter) const override {
    store({op, adaptor, converter, rewriter}, adaptor.getValue());
    rewriter.eraseOp(op);
  }
};

} // namespace

void populateAccessPatterns(const StorageTypeConverter &converter,
                            RewritePatternSet &patterns) {
  patterns.add<ConvertLoad, ConvertStore>(converter, patterns.getContext());
}

} // namespace lens::storage
