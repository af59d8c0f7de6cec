// Ops that give the same buffer another type.

#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;

namespace lens::storage {

static Error checkTypes(Operation *op, const StorageTypeConverter &converter) {
  for (Type type : {op->getOperand(0).getType(), op->getResult(0).getType()})
    if (Error objection = checkConverts(type, converter))
      return objection;
  return Error::success();
}

static Error becauseStartIsLost(const View &view) {
  return because("{0} has a dynamic offset, so the start of its buffer is lost",
                 view.base.getType());
}

static Error checkView(Operation *op, const StorageTypeConverter &converter);

/// Whether each user will find the buffer for itself, and so needs no pointer.
static bool isSeenThrough(Operation *view,
                          const StorageTypeConverter &converter) {
  return llvm::all_of(view->getUsers(), [&](Operation *user) {
    return llvm::TypeSwitch<Operation *, bool>(user)
        .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp>(
            [&](auto access) {
              return !isImage(access.getMemRefType()) &&
                     !llvm::errorToBool(checkOp(access, converter));
            })
        .Case<memref::AssumeAlignmentOp, memref::CastOp,
              memref::ReinterpretCastOp>([&](Operation *next) {
          return !llvm::errorToBool(checkView(next, converter));
        })
        .Default(false);
  });
}

/// A static offset is in the type, for accesses to add. A dynamic one has to go
/// into the pointer.
static bool movesPointer(Value result, const View &view) {
  return View{cast<TypedValue<MemRefType>>(result)}.hasLostStart() &&
         !view.hasLostStart() && !isZeroInteger(view.offset);
}

static Error checkView(Operation *op, const StorageTypeConverter &converter) {
  if (Error objection = checkTypes(op, converter))
    return objection;
  auto result = cast<TypedValue<MemRefType>>(op->getResult(0));
  Expected<View> view = View::of(result);
  if (!view)
    return view.takeError();
  Expected<Storage> storage = view->storage(converter);
  if (!storage)
    return storage.takeError();
  if (isSeenThrough(op, converter))
    return Error::success();

  bool needsStart = isa<memref::ReinterpretCastOp>(op) || view->offset ||
                    !View{result}.hasLostStart();
  if (needsStart && view->hasLostStart())
    return becauseStartIsLost(*view);
  bool moves = movesPointer(result, *view);
  if (!moves && converter.convertType(result.getType()) == storage->pointer)
    return Error::success();
  if (!converter.allows(Capability::Kernel) ||
      !converter.allows(Capability::Addresses))
    return because(
        "it needs a pointer of its own, which requires the capabilities Kernel "
        "and Addresses; without them, only loads, stores and "
        "atomics that convert may use it");
  if (moves && storage->sharesCells())
    return because("a pointer cannot move by a part of a word; only loads, "
                   "stores and atomics may use it");
  return Error::success();
}

namespace {

template <typename Op>
struct ConvertView : StoragePattern<Op> {
  using StoragePattern<Op>::StoragePattern;
  using StoragePattern<Op>::converter;

  Error check(Op op) const override { return checkView(op, converter); }

  void rewrite(Op op, typename Op::Adaptor,
               ConversionPatternRewriter &rewriter) const override {
    View view = cantFail(View::of(op));
    Value pointer = rewriter.getRemappedValue(view.base);
    if (isSeenThrough(op, converter))
      return rewriter.replaceOp(op, pointer);
    if (movesPointer(op, view))
      pointer =
          Element(op, view, /*indices=*/{}, converter, rewriter).pointer();
    Emitter emit{rewriter, op.getLoc()};
    rewriter.replaceOp(
        op, emit.bitcast(pointer, converter.convertType(op.getType())));
  }
};

struct ConvertSpaceCast : StoragePattern<memref::MemorySpaceCastOp> {
  using StoragePattern::StoragePattern;

  spirv::PointerType pointerFor(Value memref) const {
    return converter.convertType<spirv::PointerType>(memref.getType());
  }

  Error check(memref::MemorySpaceCastOp op) const override {
    for (Capability needed : {Capability::Kernel, Capability::GenericPointer})
      if (Error objection =
              checkTargetHas(needed, "a cast of memory spaces", converter))
        return objection;
    if (Error objection = checkTypes(op, converter))
      return objection;
    spirv::PointerType from = pointerFor(op.getSource()), to = pointerFor(op);
    for (StorageClass space : {from.getStorageClass(), to.getStorageClass()})
      if (!llvm::is_contained({StorageClass::Workgroup,
                               StorageClass::CrossWorkgroup,
                               StorageClass::Function, StorageClass::Generic},
                              space))
        return because("a pointer to {0} memory cannot be cast through Generic",
                       stringifyEnum(space));
    return Error::success();
  }

  void rewrite(memref::MemorySpaceCastOp op, Adaptor adaptor,
               Rewriter &rewriter) const override {
    Emitter emit{rewriter, op.getLoc()};
    spirv::PointerType from = pointerFor(op.getSource()), to = pointerFor(op);
    auto generic = [](spirv::PointerType type) {
      return spirv::PointerType::get(type.getPointeeType(),
                                     StorageClass::Generic);
    };
    Value pointer = adaptor.getSource();
    if (from != to && from != generic(from))
      pointer = emit.create<spirv::PtrCastToGenericOp>(generic(from), pointer);
    // An atomic on one side may have it stored in words.
    if (from != to)
      pointer = emit.bitcast(pointer, generic(to));
    if (pointer.getType() != to)
      pointer = emit.create<spirv::GenericCastToPtrOp>(to, pointer);
    rewriter.replaceOp(op, pointer);
  }
};

struct ConvertPointerToIndex
    : StoragePattern<memref::ExtractAlignedPointerAsIndexOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::ExtractAlignedPointerAsIndexOp op) const override {
    if (Error objection = checkTypes(op, converter))
      return objection;
    Expected<View> view = View::of(op.getSource());
    if (!view)
      return view.takeError();
    Expected<Storage> storage = view->storage(converter);
    if (!storage)
      return storage.takeError();
    if (view->hasLostStart())
      return becauseStartIsLost(*view);
    if (storage->space() == StorageClass::PhysicalStorageBuffer)
      return Error::success();
    return checkTargetHas(Capability::Addresses, "taking an address",
                          converter);
  }

  void rewrite(memref::ExtractAlignedPointerAsIndexOp op, Adaptor,
               Rewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<spirv::ConvertPtrToUOp>(
        op, converter.getIndexType(),
        rewriter.getRemappedValue(cantFail(View::of(op.getSource())).base));
  }
};

} // namespace

void populateCastPatterns(const StorageTypeConverter &converter,
                          RewritePatternSet &patterns) {
  patterns
      .add<ConvertView<memref::AssumeAlignmentOp>, ConvertView<memref::CastOp>,
           ConvertView<memref::ReinterpretCastOp>, ConvertSpaceCast,
           ConvertPointerToIndex>(converter, patterns.getContext());
}

} // namespace lens::storage
