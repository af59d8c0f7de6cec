// Globals. A constant one is a table: each function that reads it has a
// variable that starts with its value. One in Workgroup memory stays a global.

#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace lens::storage {

/// A constant is one instruction, of 65,535 words at most.
constexpr unsigned maxTableCells = 65532;

static spirv::ArrayType arrayOf(const Storage &table) {
  return cast<spirv::ArrayType>(table.pointer.getPointeeType());
}

static void appendLanes(Attribute element, SmallVector<APInt> &lanes) {
  if (auto parts = dyn_cast<ArrayAttr>(element))
    for (Attribute part : parts)
      appendLanes(part, lanes);
  else if (auto real = dyn_cast<FloatAttr>(element))
    lanes.push_back(real.getValue().bitcastToAPInt());
  else
    lanes.push_back(cast<IntegerAttr>(element).getValue());
}

/// The bits of each lane of each element, in row-major order.
static Expected<SmallVector<APInt>> lanesOf(ElementsAttr value,
                                            const Storage &table) {
  SmallVector<APInt> lanes;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    unsigned bits = bitsIn(table.scalar.source);
    size_t bytes = llvm::divideCeil(bits, 8);
    ArrayRef<char> data = resource.getData();
    if (data.size() != value.getNumElements() * table.lanes * bytes)
      return because("its resource is missing, or has another size; write the "
                     "value as dense<...>");
    for (; !data.empty(); data = data.drop_front(bytes)) {
      APInt lane(8 * bytes, 0);
      llvm::LoadIntFromMemory(
          lane, reinterpret_cast<const uint8_t *>(data.data()), bytes);
      lanes.push_back(lane.trunc(bits));
    }
    return lanes;
  }
  auto elements = value.tryGetValues<Attribute>();
  if (!elements)
    return because("its value cannot be read; write it as dense<...>");
  for (Attribute element : *elements)
    appendLanes(element, lanes);
  return lanes;
}

static Attribute attributeOf(Type type, const APInt &bits) {
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(real, APFloat(real.getFloatSemantics(), bits));
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return IntegerAttr::get(type, bits);
  unsigned width = vector.getElementTypeBitWidth();
  SmallVector<Attribute> lanes;
  for (unsigned lane : llvm::seq<unsigned>(vector.getNumElements()))
    lanes.push_back(attributeOf(vector.getElementType(),
                                bits.extractBits(width, lane * width)));
  return DenseElementsAttr::get(vector, lanes);
}

/// The cells of the table that `op` gets.
static Expected<ArrayAttr> cellsOf(memref::GetGlobalOp op,
                                   const StorageTypeConverter &converter) {
  Expected<Storage> table = View{op.getResult()}.storage(converter);
  if (!table)
    return table.takeError();
  MemRefType type = op.getType();
  auto [strides, offset] = type.getStridesAndOffset();
  if (ShapedType::isDynamic(offset) || ShapedType::isDynamicShape(strides))
    return because("a constant global needs a static layout");
  unsigned count = arrayOf(*table).getNumElements();
  if (count > maxTableCells)
    return because("a SPIR-V constant has at most {0} entries; pass the table "
                   "as an argument",
                   maxTableCells);
  Expected<SmallVector<APInt>> lanes = lanesOf(
      cast<memref::GlobalOp>(converter.globalOf(op)).getConstantInitValue(),
      *table);
  if (!lanes)
    return lanes.takeError();

  unsigned laneBits = table->scalar.bits, cellBits = table->cellBits();
  APInt bits(count * cellBits, 0);
  SmallVector<int64_t> rowMajor = computeSuffixProduct(type.getShape());
  for (auto [number, lane] : llvm::enumerate(*lanes)) {
    int64_t address =
        offset +
        linearize(delinearize(number / table->lanes, rowMajor), strides);
    if (address < 0)
      return because("{0} lies before the start of its buffer", type);
    bits.insertBits(lane.zextOrTrunc(laneBits),
                    address * table->elementBits() +
                        number % table->lanes * laneBits);
  }
  SmallVector<Attribute> cells;
  for (unsigned cell : llvm::seq(count))
    cells.push_back(
        attributeOf(table->cell, bits.extractBits(cellBits, cell * cellBits)));
  return ArrayAttr::get(op.getContext(), cells);
}

static Error checkMutable(memref::GlobalOp global,
                          const StorageTypeConverter &converter) {
  if (!global.isUninitialized() ||
      classOf(global.getType()) != spirv::StorageClass::Workgroup)
    return because("a global must be constant and have a value, or be "
                   "uninitialized in Workgroup memory; pass any other buffer "
                   "as an argument");
  return checkConverts(global.getType(), converter);
}

static Error checkGet(memref::GetGlobalOp op,
                      const StorageTypeConverter &converter) {
  auto global = cast<memref::GlobalOp>(converter.globalOf(op));
  if (isTable(global)) {
    if (!op->getParentOfType<FunctionOpInterface>())
      return because("it is not in a function");
    if (Error objection = checkConverts(op.getType(), converter))
      return objection;
    return cellsOf(op, converter).takeError();
  }
  if (Error objection = checkMutable(global, converter))
    return objection;
  return checkWorkgroupBuffer(op, op.getType(), converter);
}

namespace {

struct ConvertGetGlobal : StoragePattern<memref::GetGlobalOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::GetGlobalOp op) const override {
    return checkGet(op, converter);
  }

  void rewrite(memref::GetGlobalOp op, Adaptor,
               Rewriter &rewriter) const override {
    View view{op.getResult()};
    Storage storage = cantFail(view.storage(converter));
    if (!view.isTable(converter)) {
      rewriter.replaceOpWithNewOp<spirv::AddressOfOp>(op, storage.pointer,
                                                      op.getNameAttr());
      return;
    }
    Value cells =
        spirv::ConstantOp::create(rewriter, op.getLoc(), arrayOf(storage),
                                  cantFail(cellsOf(op, converter)));
    rewriter.replaceOpWithNewOp<spirv::VariableOp>(op, storage.pointer,
                                                   storage.space(), cells);
  }
};

struct ConvertGlobal : StoragePattern<memref::GlobalOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::GlobalOp op) const override {
    if (!isTable(op)) {
      if (Error objection = checkMutable(op, converter))
        return objection;
    } else if (op.isPublic() && isa<ModuleOp>(op->getParentOp())) {
      return because("other modules may use it; make it private");
    }
    std::optional<SymbolTable::UseRange> uses =
        SymbolTable::getSymbolUses(op, op->getParentRegion());
    if (!uses)
      return because("an op of an unknown dialect may use it");
    for (const SymbolTable::SymbolUse &use : *uses) {
      auto get = dyn_cast<memref::GetGlobalOp>(use.getUser());
      if (get) {
        if (Error objection = checkGet(get, converter))
          return objection;
      } else if (!isa<spirv::AddressOfOp>(use.getUser())) {
        return because("'{0}' uses it", use.getUser()->getName());
      }
    }
    return Error::success();
  }

  void rewrite(memref::GlobalOp op, Adaptor,
               Rewriter &rewriter) const override {
    if (!isTable(op)) {
      // The serializer wants a variable before the functions that use it.
      rewriter.setInsertionPointToStart(op->getBlock());
      spirv::GlobalVariableOp::create(rewriter, op.getLoc(),
                                      converter.convertType(op.getType()),
                                      op.getSymName(), /*initializer=*/nullptr);
    }
    rewriter.eraseOp(op);
  }
};

} // namespace

void populateGlobalPatterns(const StorageTypeConverter &converter,
                            RewritePatternSet &patterns) {
  patterns.add<ConvertGetGlobal, ConvertGlobal>(converter,
                                                patterns.getContext());
}

} // namespace lens::storage
