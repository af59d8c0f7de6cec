// Allocations, which become variables.

#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"

using namespace mlir;
using spirv::StorageClass;

namespace lens::storage {

static Error checkVariable(Operation *op, Type type, StorageClass space,
                           const StorageTypeConverter &converter) {
  if (Error objection = checkConverts(type, converter))
    return objection;
  auto memref = cast<MemRefType>(type);
  if (memref.getMemorySpace() !=
      spirv::StorageClassAttr::get(op->getContext(), space))
    return because("'{0}' is for {1} memory only; give it the memory space "
                   "#spirv.storage_class<{1}>",
                   op->getName(), stringifyEnum(space));
  if (!memref.hasStaticShape() ||
      memref.getLayout().getAffineMap().getNumSymbols() > 0)
    return because("a variable needs a static size, but {0} has a dynamic one",
                   type);
  return Error::success();
}

Error checkWorkgroupBuffer(Operation *op, Type type,
                           const StorageTypeConverter &converter) {
  if (Error objection =
          checkVariable(op, type, StorageClass::Workgroup, converter))
    return objection;
  if (!op->getParentOfType<FunctionOpInterface>())
    return because("it is not in a function");
  if (!converter.scope->hasTrait<OpTrait::SymbolTable>())
    return because(
        "the buffer becomes a global; run the pass on the whole module");
  return Error::success();
}

namespace {

struct ConvertAlloca : StoragePattern<memref::AllocaOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::AllocaOp op) const override {
    return checkVariable(op, op.getType(), StorageClass::Function, converter);
  }

  void rewrite(memref::AllocaOp op, Adaptor,
               Rewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<spirv::VariableOp>(
        op, converter.convertType(op.getType()), StorageClass::Function,
        /*initializer=*/nullptr);
  }
};

struct ConvertAlloc : StoragePattern<memref::AllocOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::AllocOp op) const override {
    return checkWorkgroupBuffer(op, op.getType(), converter);
  }

  void rewrite(memref::AllocOp op, Adaptor, Rewriter &rewriter) const override {
    // Not at the top, where upstream's patterns search for the built-ins.
    Region &module = SymbolTable::getNearestSymbolTable(op)->getRegion(0);
    rewriter.setInsertionPoint(module.findAncestorOpInRegion(*op));
    auto global = spirv::GlobalVariableOp::create(
        rewriter, op.getLoc(), converter.convertType(op.getType()),
        converter.nameWorkgroupBuffer(), /*initializer=*/nullptr);
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<spirv::AddressOfOp>(op, global);
  }
};

struct EraseDealloc : StoragePattern<memref::DeallocOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::DeallocOp op) const override {
    return checkWorkgroupBuffer(op, op.getMemref().getType(), converter);
  }

  void rewrite(memref::DeallocOp op, Adaptor,
               Rewriter &rewriter) const override {
    rewriter.eraseOp(op);
  }
};

} // namespace

void populateBufferPatterns(const StorageTypeConverter &converter,
                            RewritePatternSet &patterns) {
  patterns.add<ConvertAlloca, ConvertAlloc, EraseDealloc>(
      converter, patterns.getContext());
}

} // namespace lens::storage
