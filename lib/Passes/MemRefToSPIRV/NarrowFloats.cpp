// On a target that lacks its type, a 16-bit float is kept as the `f32` that
// equals it. So an op computes in `f32`, and its result is rounded.

#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace lens::storage {

static bool isEmulated(Type type, const TypeConverter &converter) {
  Type lane = getElementTypeOrSelf(type);
  return isa<Float16Type, BFloat16Type, VectorType>(type) &&
         isa<Float16Type, BFloat16Type>(lane) && converter.convertType(type) &&
         converter.convertType(lane) != lane;
}

static bool mayContract(Operation *op) {
  return isa<arith::AddFOp, arith::MulFOp, arith::SubFOp>(op) &&
         bitEnumContainsAll(cast<arith::ArithFastMathInterface>(op)
                                .getFastMathFlagsAttr()
                                .getValue(),
                            arith::FastMathFlags::contract);
}

/// A store rounds by itself, and two ops that allow it may count as one.
static bool needsRounding(Operation *op) {
  // An op that a pattern has just made has no users yet.
  return op->use_empty() || !llvm::all_of(op->getUsers(), [&](Operation *user) {
           return isa<memref::StoreOp>(user) ||
                  (mayContract(op) && mayContract(user));
         });
}

// Rounding to `f32` on the way could make a tie of a number that is near one.
// These two drop bits themselves, and set the last that is left if any was set.

static Value cutDouble(const Emitter &emit, Value exact) {
  using namespace spirv;
  Value nearest = emit.create<FConvertOp>(emit.builder.getF32Type(), exact);
  Value back = emit.create<FConvertOp>(exact.getType(), nearest);
  Value zero = ConstantOp::getZero(exact.getType(), emit.loc, emit.builder);
  Value isPositive = emit.apply<FOrdGreaterThanOp>(exact, zero);
  Value isFurther = emit.apply<LogicalEqualOp>(
      isPositive, emit.apply<FOrdGreaterThanOp>(back, exact));
  Value bits = emit.bitcast(nearest, emit.builder.getI32Type());
  Value cut = emit.apply<BitwiseOrOp>(
      emit.select(isFurther, emit.apply<ISubOp>(bits, 1), bits), 1);
  Value isInexact = emit.apply<FOrdNotEqualOp>(back, exact);
  return emit.bitcast(emit.select(isInexact, cut, bits), nearest.getType());
}

/// For a `bf16`, since an `f16` is infinite long before an `f32` is inexact.
static Value cutInteger(const Emitter &emit, Value integer, bool isSigned) {
  using namespace arith;
  Type type = integer.getType();
  auto constant = [&](int64_t number) {
    return createScalarOrSplatConstant(emit.builder, emit.loc, type, number);
  };
  // Each round leaves a number below 2^(top + 14) with 11 to 24 bits.
  for (unsigned top = 24; top + 1 < bitsIn(type); top += 14) {
    int64_t limit = int64_t(1) << top, low = (limit >> 10) - 1;
    Value mask = constant(low);
    Value carry = emit.apply<AddIOp>(emit.apply<AndIOp>(integer, mask), mask);
    Value cut = emit.apply<OrIOp>(integer, carry);
    cut = emit.apply<AndIOp>(cut, constant(~low));
    Value magnitude = integer;
    if (isSigned)
      magnitude = emit.apply<MaxSIOp>(
          integer, emit.apply<XOrIOp>(integer, constant(-1)));
    Value isLarge =
        emit.create<CmpIOp>(CmpIPredicate::uge, magnitude, constant(limit));
    integer = emit.create<SelectOp>(isLarge, cut, integer);
  }
  return integer;
}

namespace {

/// Does the op on `f32`, between an extension and a truncation.
struct ComputeInFloats : WithConverter<RewritePattern> {
  using WithConverter::WithConverter;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Type narrow = op->getResult(0).getType();
    if (!isEmulated(narrow, converter))
      return rewriter.notifyMatchFailure(op, upstreamIsRight);
    Emitter emit{rewriter, op->getLoc()};
    Type f32 = rewriter.getF32Type();
    Operation *copy = op->clone();
    for (OpOperand &operand : copy->getOpOperands())
      if (Type type = operand.get().getType(); isEmulated(type, converter))
        operand.set(
            emit.create<arith::ExtFOp>(withElements(type, f32), operand.get()));
    if (isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
        getElementTypeOrSelf(narrow).isBF16())
      copy->setOperand(
          0, cutInteger(emit, op->getOperand(0), isa<arith::SIToFPOp>(op)));
    for (OpResult result : copy->getResults())
      result.setType(withElements(narrow, f32));
    SmallVector<Value> results = rewriter.insert(copy)->getResults();
    if (needsRounding(op))
      for (Value &result : results)
        result = emit.create<arith::TruncFOp>(narrow, result);
    rewriter.replaceOp(op, results);
    return success();
  }
};

struct RoundTruncation : OpConversionPattern<arith::TruncFOp> {
  using OpConversionPattern::OpConversionPattern;

  LogicalResult
  matchAndRewrite(arith::TruncFOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    const auto &converter = *getTypeConverter<StorageTypeConverter>();
    if (!isEmulated(op.getType(), converter))
      return rewriter.notifyMatchFailure(op, upstreamIsRight);
    Emitter emit{rewriter, op.getLoc()};
    Scalar scalar =
        cantFail(Scalar::of(getElementTypeOrSelf(op.getType()), converter));
    SmallVector<Value> lanes = emit.split(adaptor.getIn());
    for (Value &lane : lanes) {
      if (lane.getType().isF64())
        lane = cutDouble(emit, lane);
      if (needsRounding(op))
        lane = emit.decode(emit.encode(lane, scalar), scalar);
    }
    rewriter.replaceOp(op,
                       emit.join(lanes, converter.convertType(op.getType())));
    return success();
  }
};

/// Each step is an op of its own, and so is rounded.
struct ReduceInSteps : WithConverter<OpRewritePattern<vector::ReductionOp>> {
  using WithConverter::WithConverter;

  LogicalResult matchAndRewrite(vector::ReductionOp op,
                                PatternRewriter &rewriter) const override {
    VectorType type = op.getSourceVectorType();
    if (!isEmulated(type, converter) || type.getRank() != 1)
      return rewriter.notifyMatchFailure(op, upstreamIsRight);
    Value total = op.getAcc();
    for (int64_t position : llvm::seq(type.getNumElements())) {
      Value lane = vector::ExtractOp::create(rewriter, op.getLoc(),
                                             op.getVector(), position);
      total = total ? vector::makeArithReduction(rewriter, op.getLoc(),
                                                 op.getKind(), total, lane,
                                                 op.getFastmathAttr())
                    : lane;
    }
    rewriter.replaceOp(op, total);
    return success();
  }
};

} // namespace

void populateNarrowFloatPatterns(const StorageTypeConverter &converter,
                                 RewritePatternSet &patterns) {
  MLIRContext *context = patterns.getContext();
  // The rest of arith gives one of its operands, or changes only a sign.
  SmallVector<StringRef> inexact = {
      "arith.addf",     "arith.subf",         "arith.mulf",   "arith.divf",
      "arith.remf",     "arith.sitofp",       "arith.uitofp", "vector.fma",
      "gpu.all_reduce", "gpu.subgroup_reduce"};
  for (OperationName name : context->getRegisteredOperations())
    if (name.getDialectNamespace() == "math")
      inexact.push_back(name.getStringRef());
  for (StringRef name : inexact)
    patterns.add<ComputeInFloats>(converter, name, aboveUpstream, context);
  patterns.add<RoundTruncation, ReduceInSteps>(converter, context,
                                               aboveUpstream);
}

} // namespace lens::storage
