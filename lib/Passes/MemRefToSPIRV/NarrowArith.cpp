// On a target that lacks its type, a narrow integer is kept in 32 bits, and the
// high ones may hold anything: an addition carries into them. Upstream's
// patterns for extending to `i32` allow for that, and most others do not.

#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemRefToSPIRV/StoragePattern.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace lens::storage {

static bool isWidened(Type type, const TypeConverter &converter) {
  Type kept = converter.convertType(type);
  return kept && getElementTypeOrSelf(type).isIntOrFloat() &&
         isa<IntegerType, FloatType, VectorType>(type) &&
         bitsIn(kept) > bitsIn(type);
}

static bool readsSign(Operation *op) {
  using namespace arith;
  if (auto compare = dyn_cast<CmpIOp>(op))
    return stringifyEnum(compare.getPredicate()).starts_with("s");
  if (auto reduction = dyn_cast<vector::ReductionOp>(op))
    return stringifyEnum(reduction.getKind()).ends_with("si");
  if (isa<gpu::AllReduceOp, gpu::SubgroupReduceOp>(op))
    if (auto kind = op->getAttrOfType<gpu::AllReduceOperationAttr>("op"))
      return stringifyEnum(kind.getValue()).ends_with("si");
  return isa<DivSIOp, ExtSIOp, IndexCastOp, MaxSIOp, MinSIOp, MulSIExtendedOp,
             RemSIOp, ShRSIOp, SIToFPOp, index::CastSOp, math::AbsIOp>(op);
}

/// The same bits, as lanes of another type.
static SmallVector<Value> regroup(const Emitter &emit, ArrayRef<Value> lanes,
                                  const Scalar &from, const Scalar &to) {
  Type word = emit.builder.getIntegerType(to.wordBits());
  SmallVector<Value> words;
  for (unsigned bit = 0; bit < lanes.size() * from.bits;
       bit += std::min(from.bits, to.bits)) {
    Value part = emit.encode(lanes[bit / from.bits], from);
    if (unsigned place = bit % from.bits)
      part = emit.apply<spirv::ShiftRightLogicalOp>(part, place);
    part = emit.resize(part, word);
    if (unsigned place = bit % to.bits)
      words.back() = emit.apply<spirv::BitwiseOrOp>(
          words.back(), emit.apply<spirv::ShiftLeftLogicalOp>(part, place));
    else
      words.push_back(part);
  }
  return llvm::map_to_vector(words,
                             [&](Value bits) { return emit.decode(bits, to); });
}

namespace {

/// Does the op on `i32`, between an extension and a truncation.
struct ComputeInWords : WithConverter<RewritePattern> {
  using WithConverter::WithConverter;

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Type narrow = op->getOperand(0).getType(),
         result = op->getResult(0).getType();
    bool isExtension = isa<arith::ExtSIOp, arith::ExtUIOp>(op);
    // Upstream casts true to an index of 1, whatever the op says of its sign.
    bool castsBool =
        getElementTypeOrSelf(narrow).isInteger(1) &&
        isa<arith::IndexCastOp, index::CastSOp, index::CastUOp>(op);
    if (!(castsBool || isWidened(narrow, converter)) ||
        !getElementTypeOrSelf(narrow).isInteger() ||
        (isExtension && bitsIn(result) == 32))
      return rewriter.notifyMatchFailure(op, upstreamIsRight);

    Location loc = op->getLoc();
    SmallVector<Value> operands;
    for (Value operand : op->getOperands()) {
      Type wide = withIntegers(operand.getType(), 32);
      operands.push_back(
          readsSign(op)
              ? Value(arith::ExtSIOp::create(rewriter, loc, wide, operand))
              : arith::ExtUIOp::create(rewriter, loc, wide, operand));
    }
    SmallVector<Value> results = operands;
    if (!isExtension || bitsIn(result) > 32)
      results = computeWide(op, operands, rewriter);
    for (auto [value, type] : llvm::zip_equal(results, op->getResultTypes()))
      if (value.getType() != type)
        value = arith::TruncIOp::create(rewriter, loc, type, value);
    rewriter.replaceOp(op, results);
    return success();
  }

  static SmallVector<Value> computeWide(Operation *op, ValueRange operands,
                                        PatternRewriter &rewriter) {
    Location loc = op->getLoc();
    Type narrow = op->getOperand(0).getType(),
         wide = operands.front().getType();
    auto constant = [&](int32_t number) -> Value {
      TypedAttr value = rewriter.getI32IntegerAttr(number);
      if (auto vector = dyn_cast<VectorType>(wide))
        value = DenseElementsAttr::get(vector, value);
      return arith::ConstantOp::create(rewriter, loc, value);
    };
    if (op->getNumResults() == 2) {
      Value whole = isa<arith::AddUIExtendedOp>(op)
                        ? Value(arith::AddIOp::create(rewriter, loc, operands))
                        : arith::MulIOp::create(rewriter, loc, operands);
      return {whole, arith::ShRUIOp::create(rewriter, loc, whole,
                                            constant(bitsIn(narrow)))};
    }
    Operation *copy = op->clone();
    copy->setOperands(operands);
    Value result = copy->getResult(0);
    if (getElementTypeOrSelf(result) == getElementTypeOrSelf(narrow))
      result.setType(withIntegers(result.getType(), 32));
    rewriter.insert(copy);
    if (isa<math::CountLeadingZerosOp>(op))
      result = arith::SubIOp::create(rewriter, loc, result,
                                     constant(32 - bitsIn(narrow)));
    return {result};
  }
};

/// Upstream's pattern gives the narrow type, which the target lacks.
template <typename Op>
struct CastIndexToWord : WithConverter<OpRewritePattern<Op>> {
  using WithConverter<OpRewritePattern<Op>>::WithConverter;

  LogicalResult matchAndRewrite(Op op,
                                PatternRewriter &rewriter) const override {
    if (!op.getType().isSignlessInteger() ||
        !isWidened(op.getType(), this->converter))
      return rewriter.notifyMatchFailure(op, upstreamIsRight);
    rewriter.replaceOpWithNewOp<arith::IndexCastOp>(op, op.getType(),
                                                    op.getInput());
    return success();
  }
};

/// A 16-bit float that is kept as an `f32` has other bits, and the lanes of a
/// vector have gaps between them.
template <typename Op>
struct BitcastWidened : OpConversionPattern<Op> {
  using OpConversionPattern<Op>::OpConversionPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    const auto &converter =
        *this->template getTypeConverter<StorageTypeConverter>();
    auto scalarOf = [&](Type type) {
      return llvm::expectedToOptional(
          Scalar::of(getElementTypeOrSelf(type), converter));
    };
    Type source = op.getOperand().getType(), result = op.getType();
    std::optional<Scalar> from = scalarOf(source), to = scalarOf(result);
    if (!from || !to || from->isBool() || to->isBool() ||
        !converter.convertType(result) ||
        !(isWidened(source, converter) || isWidened(result, converter)))
      return rewriter.notifyMatchFailure(op, upstreamIsRight);
    Emitter emit{rewriter, op.getLoc()};
    SmallVector<Value> lanes =
        regroup(emit, emit.split(adaptor.getOperands().front()), *from, *to);
    rewriter.replaceOp(op, emit.join(lanes, converter.convertType(result)));
    return success();
  }
};

} // namespace

template <typename... Ops>
static void computeInWords(const StorageTypeConverter &converter,
                           RewritePatternSet &patterns) {
  for (StringRef name : {Ops::getOperationName()...})
    patterns.add<ComputeInWords>(converter, name, aboveUpstream,
                                 patterns.getContext());
}

} // namespace lens::storage

void lens::populateNarrowArithPatterns(const StorageTypeConverter &converter,
                                       RewritePatternSet &patterns) {
  using namespace arith;
  storage::computeInWords<
      AddUIExtendedOp, CmpIOp, DivSIOp, DivUIOp, ExtSIOp, ExtUIOp, IndexCastOp,
      IndexCastUIOp, MaxSIOp, MaxUIOp, MinSIOp, MinUIOp, MulSIExtendedOp,
      MulUIExtendedOp, RemSIOp, RemUIOp, ShLIOp, ShRSIOp, ShRUIOp, SIToFPOp,
      UIToFPOp, index::CastSOp, index::CastUOp, math::AbsIOp,
      math::CountLeadingZerosOp, math::CtPopOp, vector::ReductionOp,
      gpu::SubgroupReduceOp, gpu::AllReduceOp>(converter, patterns);
  patterns.add<storage::CastIndexToWord<index::CastSOp>,
               storage::CastIndexToWord<index::CastUOp>,
               storage::BitcastWidened<BitcastOp>,
               storage::BitcastWidened<vector::BitCastOp>>(
      converter, patterns.getContext(), storage::aboveUpstream);
  storage::populateNarrowFloatPatterns(converter, patterns);
}
