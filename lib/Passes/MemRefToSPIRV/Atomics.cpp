// `memref.atomic_rmw`: one instruction where SPIR-V has it, and otherwise a
// loop of compare-exchanges.

#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"

using namespace mlir;
using namespace mlir::spirv;
using Kind = mlir::arith::AtomicRMWKind;

namespace lens::storage {

/// A memory order applies only to the storage classes that are named with it.
static MemorySemantics
semanticsFor(const Storage &storage,
             MemorySemantics order = MemorySemantics::AcquireRelease) {
  switch (storage.space()) {
  case StorageClass::Workgroup:
    return order | MemorySemantics::WorkgroupMemory;
  case StorageClass::CrossWorkgroup:
    return order | MemorySemantics::CrossWorkgroupMemory;
  case StorageClass::Generic:
    return order | MemorySemantics::WorkgroupMemory |
           MemorySemantics::CrossWorkgroupMemory;
  default:
    return order | MemorySemantics::UniformMemory;
  }
}

/// These three combine the bits of two elements, each the lowest of a word.
static Value combineIntegers(const Emitter &emit, const Scalar &scalar,
                             Kind kind, Value old, Value operand) {
  unsigned width = scalar.isBool() ? 1 : scalar.bits;
  if (scalar.isBool())
    old = emit.encode(emit.decode(old, scalar), scalar);
  auto isSignedLess = [&] {
    Value lhs = emit.signExtend(old, width);
    return emit.apply<SLessThanOp>(lhs, emit.signExtend(operand, width));
  };
  switch (kind) {
  case Kind::addi:
    return emit.zeroExtend(emit.apply<IAddOp>(old, operand), width);
  case Kind::muli:
    return emit.zeroExtend(emit.apply<IMulOp>(old, operand), width);
  case Kind::andi:
    return emit.apply<BitwiseAndOp>(old, operand);
  case Kind::ori:
    return emit.apply<BitwiseOrOp>(old, operand);
  case Kind::xori:
    return emit.apply<BitwiseXorOp>(old, operand);
  case Kind::maxs:
    return emit.select(isSignedLess(), operand, old);
  case Kind::mins:
    return emit.select(isSignedLess(), old, operand);
  case Kind::maxu:
    return emit.select(emit.apply<ULessThanOp>(old, operand), operand, old);
  case Kind::minu:
    return emit.select(emit.apply<ULessThanOp>(old, operand), old, operand);
  default:
    llvm_unreachable("the verifier matches the kind to the type");
  }
}

static Value combineFloats(const Emitter &emit, const Scalar &scalar, Kind kind,
                           Value old, Value operand) {
  Value lhs = emit.decode(old, scalar);
  Value rhs = emit.decode(operand, scalar);
  if (kind == Kind::addf)
    return emit.encode(emit.apply<FAddOp>(lhs, rhs), scalar);
  if (kind == Kind::mulf)
    return emit.encode(emit.apply<FMulOp>(lhs, rhs), scalar);

  bool isMax = kind == Kind::maximumf || kind == Kind::maxnumf;
  Value oldWins = isMax ? emit.apply<FOrdGreaterThanOp>(lhs, rhs)
                        : emit.apply<FOrdLessThanOp>(lhs, rhs);
  Value winner = emit.select(oldWins, old, operand);
  // Equal floats differ at most in the sign of a zero.
  Value tie = isMax ? emit.apply<BitwiseAndOp>(old, operand)
                    : emit.apply<BitwiseOrOp>(old, operand);
  winner = emit.select(emit.apply<FOrdEqualOp>(lhs, rhs), tie, winner);
  // So far, with a NaN on either side, the operand has won.
  bool prefersNaN = kind == Kind::maximumf || kind == Kind::minimumf;
  return emit.select(emit.create<IsNanOp>(prefersNaN ? lhs : rhs), old, winner);
}

static Value combine(const Emitter &emit, const Scalar &scalar, Kind kind,
                     Value old, Value operand) {
  if (kind == Kind::assign)
    return operand;
  return isa<FloatType>(scalar.source)
             ? combineFloats(emit, scalar, kind, old, operand)
             : combineIntegers(emit, scalar, kind, old, operand);
}

namespace {

/// One read-modify-write of an element. Each method gives the word before it.
class Update {
public:
  Update(const Element &element, Kind kind, Value value)
      : element(element), emit(element.emit), storage(element.storage),
        kind(kind), operand(emit.encode(value, storage.scalar)),
        pointer(element.pointer()) {}

  Value inPrivateMemory() const {
    Value cell = element.loadCell(pointer);
    if (storage.isPacked) {
      element.storeCell(pointer, updated(cell));
      return cell;
    }
    // A cell is then what a load gives, or the integer that stands for a bool.
    Scalar stored{storage.cell, storage.cell, storage.scalar.bits};
    Value word = emit.encode(cell, stored);
    element.storeCell(pointer, emit.decode(updated(word), stored));
    return word;
  }

  Value inSharedMemory() {
    pointer = emit.bitcast(
        pointer, PointerType::get(operand.getType(), storage.space()));
    Value word = storage.scalar.isBool() ? Value() : byInstruction();
    return word ? word : byCompareExchange();
  }

private:
  Value updated(Value word) const {
    Value old = emit.zeroExtend(element.shiftDown(word), storage.scalar.bits);
    return element.replaceIn(word,
                             combine(emit, storage.scalar, kind, old, operand));
  }

  template <typename Op>
  Value atomic(Value word) const {
    return emit.create<Op>(word.getType(), pointer, *storage.atomicScope(),
                           semanticsFor(storage), word);
  }

  /// Null if no single instruction leaves the neighbouring elements alone.
  Value byInstruction() const {
    if (kind == Kind::ori)
      return atomic<AtomicOrOp>(element.shiftUp(operand));
    if (kind == Kind::xori)
      return atomic<AtomicXorOp>(element.shiftUp(operand));
    if (storage.sharesCells()) {
      if (kind != Kind::andi)
        return {};
      Value neighbours = element.neighbours();
      return atomic<AtomicAndOp>(
          emit.apply<BitwiseOrOp>(neighbours, element.shiftUp(operand)));
    }
    switch (kind) {
    case Kind::addi:
      return atomic<AtomicIAddOp>(operand);
    case Kind::andi:
      return atomic<AtomicAndOp>(operand);
    case Kind::assign:
      return atomic<AtomicExchangeOp>(operand);
    case Kind::maxs:
      return atomic<AtomicSMaxOp>(operand);
    case Kind::maxu:
      return atomic<AtomicUMaxOp>(operand);
    case Kind::mins:
      return atomic<AtomicSMinOp>(operand);
    case Kind::minu:
      return atomic<AtomicUMinOp>(operand);
    default:
      return {};
    }
  }

  Value byCompareExchange() const {
    OpBuilder &builder = emit.builder;
    Type type = operand.getType();
    // The serializer loses a loop's result if an outer loop carries it.
    Value latest = emit.create<VariableOp>(
        PointerType::get(type, StorageClass::Function), StorageClass::Function,
        /*initializer=*/nullptr);
    emit.create<StoreOp>(latest, element.loadCell(pointer));
    auto loop = emit.create<LoopOp>(LoopControl::None);
    Block *entry = builder.createBlock(&loop.getBody());
    Block *header = builder.createBlock(&loop.getBody());
    Block *again = builder.createBlock(&loop.getBody());
    Block *exit = builder.createBlock(&loop.getBody());

    builder.setInsertionPointToEnd(entry);
    emit.create<BranchOp>(header);
    builder.setInsertionPointToEnd(header);
    Value expected = emit.create<LoadOp>(latest);
    // An exchange that fails writes nothing, so it may not release.
    Value found = emit.create<AtomicCompareExchangeOp>(
        type, pointer, *storage.atomicScope(), semanticsFor(storage),
        semanticsFor(storage, MemorySemantics::Acquire), updated(expected),
        expected);
    emit.create<StoreOp>(latest, found);
    emit.create<BranchConditionalOp>(emit.apply<IEqualOp>(found, expected),
                                     exit, ValueRange(), again, ValueRange());
    builder.setInsertionPointToEnd(again);
    emit.create<BranchOp>(header);
    builder.setInsertionPointToEnd(exit);
    emit.create<MergeOp>();
    builder.setInsertionPointAfter(loop);
    return emit.create<LoadOp>(latest);
  }

  const Element &element;
  const Emitter &emit;
  const Storage &storage;
  Kind kind;
  Value operand;
  Value pointer;
};

} // namespace

static bool addsFloatNatively(memref::AtomicRMWOp op, const Storage &storage,
                              const StorageTypeConverter &converter) {
  return !storage.isPacked && !storage.isPrivate() &&
         hasAtomicFloatAdd(op, converter.getTargetEnv());
}

Error checkOp(memref::AtomicRMWOp op, const StorageTypeConverter &converter) {
  if (Error objection = checkAddressable(op.getMemref(), converter))
    return objection;
  Storage storage = cantFail(Storage::of(op.getMemRefType(), converter));
  if (isa<FloatType>(op.getType()) && !isa<FloatType>(storage.value) &&
      op.getKind() != Kind::assign)
    return because("SPIR-V cannot compute with {0}", op.getType());
  if (!storage.isPrivate() && !storage.atomicScope())
    return because("{0} memory has no atomics", stringifyEnum(storage.space()));
  if (storage.scalar.bits < 64 || addsFloatNatively(op, storage, converter))
    return Error::success();
  return checkTargetHas(storage.isPrivate() ? Capability::Int64
                                            : Capability::Int64Atomics,
                        formatv("an atomic on {0}", op.getType()), converter);
}

namespace {

struct ConvertAtomic : StoragePattern<memref::AtomicRMWOp> {
  using StoragePattern::StoragePattern;

  Error check(memref::AtomicRMWOp op) const override {
    return checkOp(op, converter);
  }

  void rewrite(memref::AtomicRMWOp op, Adaptor adaptor,
               Rewriter &rewriter) const override {
    Element element(op, adaptor, converter, rewriter);
    const Storage &storage = element.storage;
    if (addsFloatNatively(op, storage, converter)) {
      rewriter.replaceOpWithNewOp<EXTAtomicFAddOp>(
          op, storage.cell, element.pointer(), *storage.atomicScope(),
          semanticsFor(storage), adaptor.getValue());
      return;
    }
    Update update(element, op.getKind(), adaptor.getValue());
    Value word = storage.isPrivate() ? update.inPrivateMemory()
                                     : update.inSharedMemory();
    if (op.use_empty())
      return rewriter.eraseOp(op);
    rewriter.replaceOp(
        op, element.emit.decode(element.shiftDown(word), storage.scalar));
  }
};

} // namespace

void populateAtomicPatterns(const StorageTypeConverter &converter,
                            RewritePatternSet &patterns) {
  patterns.add<ConvertAtomic>(converter, patterns.getContext());
}

} // namespace lens::storage
