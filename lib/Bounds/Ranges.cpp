// The signed and unsigned ranges that `InferIntRangeInterface` gives, where its
// models can be trusted.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::intrange;

namespace lens::bounds {

using Ranges = ArrayRef<ConstantIntRanges>;

ConstantIntRanges Analysis::bitsOf(Value value) {
  unsigned width = widthOf(value.getType());
  ConstantIntRanges bits = ConstantIntRanges::maxRange(width);
  std::optional<VarId> var = find(value);
  if (!var || solver[*var].width != width)
    return bits;
  bits = solver[*var].bits.value_or(bits);
  if (solver[*var].isWide())
    return bits;
  Interval range = solver.knowledgeOf(*var).range;
  ConstantIntRanges fromRange = ConstantIntRanges::fromSigned(
      APInt(width, static_cast<int64_t>(range.min), /*isSigned=*/true),
      APInt(width, static_cast<int64_t>(range.max), /*isSigned=*/true));
  bits = bits.intersection(fromRange);
  return bits.umin().ugt(bits.umax()) || bits.smin().sgt(bits.smax())
             ? fromRange
             : bits;
}

static ConstantIntRanges resize(const ConstantIntRanges &source, unsigned width,
                                bool isSigned) {
  unsigned sourceWidth = source.umin().getBitWidth();
  if (width == sourceWidth)
    return source;
  if (width < sourceWidth)
    return truncRange(source, width);
  return isSigned ? extSIRange(source, width) : extUIRange(source, width);
}

/// The models of these ops have widths of `index` built in. The rules that they
/// stand on work at any width.
static std::optional<ConstantIntRanges>
inferOnIndex(Operation *op, Ranges operands, unsigned resultWidth) {
  if (bool isSigned = isa<arith::IndexCastOp, index::CastSOp>(op);
      isSigned || isa<arith::IndexCastUIOp, index::CastUOp>(op))
    return resize(operands[0], resultWidth, isSigned);
  if (auto compare = dyn_cast<index::CmpOp>(op)) {
    std::optional<bool> holds = evaluatePred(
        static_cast<CmpPredicate>(compare.getPred()), operands[0], operands[1]);
    return holds ? ConstantIntRanges::constant(APInt(1, *holds))
                 : ConstantIntRanges::maxRange(1);
  }
  auto rule = llvm::StringSwitch<ConstantIntRanges (*)(Ranges)>(
                  op->getName().getStringRef())
                  .Case("index.add", [](Ranges in) { return inferAdd(in); })
                  .Case("index.sub", [](Ranges in) { return inferSub(in); })
                  .Case("index.mul", [](Ranges in) { return inferMul(in); })
                  .Case("index.shl", [](Ranges in) { return inferShl(in); })
                  .Case("index.shrs", inferShrS)
                  .Case("index.shru", inferShrU)
                  .Case("index.divs", inferDivS)
                  .Case("index.divu", inferDivU)
                  .Case("index.ceildivs", inferCeilDivS)
                  .Case("index.ceildivu", inferCeilDivU)
                  .Case("index.floordivs", inferFloorDivS)
                  .Case("index.rems", inferRemS)
                  .Case("index.remu", inferRemU)
                  .Case("index.maxs", inferMaxS)
                  .Case("index.maxu", inferMaxU)
                  .Case("index.mins", inferMinS)
                  .Case("index.minu", inferMinU)
                  .Case("index.and", inferAnd)
                  .Case("index.or", inferOr)
                  .Case("index.xor", inferXor)
                  .Default(nullptr);
  return rule ? std::optional(rule(operands)) : std::nullopt;
}

static bool hasIndex(Operation *op) {
  auto isIndex = [](Type type) { return getElementTypeOrSelf(type).isIndex(); };
  return llvm::any_of(op->getOperandTypes(), isIndex) ||
         llvm::any_of(op->getResultTypes(), isIndex);
}

void Analysis::inferRanges(Operation *op) {
  auto inferrable = dyn_cast<InferIntRangeInterface>(op);
  // Upstream's model of affine expressions divides by zero, and its model of
  // `dim` is less precise than ours.
  if (!inferrable || op->getNumRegions() > 0 ||
      isa<affine::AffineApplyOp, ShapedDimOpInterface>(op) ||
      (indexWidth > 64 && hasIndex(op)))
    return;
  SmallVector<ConstantIntRanges, 2> scalars;
  SmallVector<IntegerValueRange, 2> operands;
  for (Value operand : op->getOperands())
    operands.push_back(operand.getType().isIntOrIndex()
                           ? scalars.emplace_back(bitsOf(operand))
                           : IntegerValueRange::getMaxRange(operand));
  // Its rule for this division has the wrong sign for the lowest number.
  if (isa<arith::CeilDivSIOp, index::CeilDivSOp>(op) &&
      scalars[0].smin().isMinSignedValue())
    return;

  auto accept = [&](Value result, const IntegerValueRange &inferred) {
    std::optional<VarId> var = find(result);
    if (!var || inferred.isUninitialized())
      return;
    const ConstantIntRanges &bits = inferred.getValue();
    if (bits.umin().getBitWidth() != solver[*var].width ||
        bits.umin().ugt(bits.umax()) || bits.smin().sgt(bits.smax()))
      return;
    solver[*var].bits = bits;
    if (!solver[*var].isWide())
      solver.narrow(
          *var, {bits.smin().getSExtValue(), bits.smax().getSExtValue()}, op);
  };
  if (std::optional<ConstantIntRanges> bits =
          inferOnIndex(op, scalars, widthOf(op->getResult(0).getType())))
    return accept(op->getResult(0), *bits);
  // These models use their operands' width. Others may assume that it is 64.
  if (indexWidth == 64 || !hasIndex(op) || isa<gpu::SubgroupBroadcastOp>(op) ||
      isa<arith::ArithDialect>(op->getDialect()))
    inferrable.inferResultRangesFromOptional(operands, accept);
}

} // namespace lens::bounds
