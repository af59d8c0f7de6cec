// The integer ops of arith and index, and the basic float ops.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "test/differential/Interpreter/Semantics.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace lens::differential {
namespace {

using Int = const APInt &;
using Real = const APFloat &;

/// What an op asks of its operands.
enum class Domain { Any, Divisor, SignedDivisor, ShiftAmount };

struct IntegerOp {
  StringLiteral inArith;
  StringLiteral inIndex;
  APInt (*compute)(Int, Int);
  Domain domain = Domain::Any;
};

struct FloatOp {
  StringLiteral name;
  APFloat (*compute)(Real, Real);
};

} // namespace

template <APInt::Rounding rounding>
static APInt divideSigned(Int a, Int b) {
  return llvm::APIntOps::RoundingSDiv(a, b, rounding);
}

template <APInt::Rounding rounding>
static APInt divideUnsigned(Int a, Int b) {
  return llvm::APIntOps::RoundingUDiv(a, b, rounding);
}

constexpr IntegerOp integerOps[] = {
    {"arith.addi", "index.add", [](Int a, Int b) { return a + b; }},
    {"arith.subi", "index.sub", [](Int a, Int b) { return a - b; }},
    {"arith.muli", "index.mul", [](Int a, Int b) { return a * b; }},
    {"arith.andi", "index.and", [](Int a, Int b) { return a & b; }},
    {"arith.ori", "index.or", [](Int a, Int b) { return a | b; }},
    {"arith.xori", "index.xor", [](Int a, Int b) { return a ^ b; }},
    {"arith.maxsi", "index.maxs",
     [](Int a, Int b) { return a.sgt(b) ? a : b; }},
    {"arith.maxui", "index.maxu",
     [](Int a, Int b) { return a.ugt(b) ? a : b; }},
    {"arith.minsi", "index.mins",
     [](Int a, Int b) { return a.slt(b) ? a : b; }},
    {"arith.minui", "index.minu",
     [](Int a, Int b) { return a.ult(b) ? a : b; }},
    {"arith.divsi", "index.divs", divideSigned<APInt::Rounding::TOWARD_ZERO>,
     Domain::SignedDivisor},
    {"arith.ceildivsi", "index.ceildivs", divideSigned<APInt::Rounding::UP>,
     Domain::SignedDivisor},
    {"arith.floordivsi", "index.floordivs", divideSigned<APInt::Rounding::DOWN>,
     Domain::SignedDivisor},
    {"arith.divui", "index.divu", divideUnsigned<APInt::Rounding::DOWN>,
     Domain::Divisor},
    {"arith.ceildivui", "index.ceildivu", divideUnsigned<APInt::Rounding::UP>,
     Domain::Divisor},
    {"arith.remsi", "index.rems", [](Int a, Int b) { return a.srem(b); },
     Domain::Divisor},
    {"arith.remui", "index.remu", [](Int a, Int b) { return a.urem(b); },
     Domain::Divisor},
    {"arith.shli", "index.shl", [](Int a, Int b) { return a.shl(b); },
     Domain::ShiftAmount},
    {"arith.shrsi", "index.shrs", [](Int a, Int b) { return a.ashr(b); },
     Domain::ShiftAmount},
    {"arith.shrui", "index.shru", [](Int a, Int b) { return a.lshr(b); },
     Domain::ShiftAmount},
};

constexpr FloatOp floatOps[] = {
    {"arith.addf", [](Real a, Real b) { return a + b; }},
    {"arith.subf", [](Real a, Real b) { return a - b; }},
    {"arith.mulf", [](Real a, Real b) { return a * b; }},
    {"arith.divf", [](Real a, Real b) { return a / b; }},
    {"arith.maximumf", llvm::maximum},
    {"arith.minimumf", llvm::minimum},
    {"arith.maxnumf", llvm::maximumnum},
    {"arith.minnumf", llvm::minimumnum},
};

static void checkDomain(Interpreter &in, Domain domain, Int lhs, Int rhs) {
  if (domain == Domain::ShiftAmount && rhs.uge(lhs.getBitWidth()))
    in.poison("the shift is as wide as the type");
  if (domain == Domain::SignedDivisor && lhs.isMinSignedValue() &&
      rhs.isAllOnes())
    in.fail("the quotient overflows");
  if ((domain == Domain::Divisor || domain == Domain::SignedDivisor) &&
      rhs.isZero())
    in.fail("division by zero");
}

APInt combine(Interpreter &in, StringRef name, Type type, Int lhs, Int rhs) {
  for (const IntegerOp &op : integerOps) {
    if (name != op.inArith && name != op.inIndex)
      continue;
    checkDomain(in, op.domain, lhs, rhs);
    return op.domain != Domain::Any && rhs.isZero() ? lhs
                                                    : op.compute(lhs, rhs);
  }
  for (const FloatOp &op : floatOps) {
    if (name != op.name)
      continue;
    const auto &format = cast<FloatType>(laneType(type)).getFloatSemantics();
    return op.compute({format, lhs}, {format, rhs}).bitcastToAPInt();
  }
  in.fail("the interpreter does not know " + name);
  return lhs;
}

/// Checks `nsw` and `nuw`. `exactly` computes the result without wrapping, from
/// operands that it widens with the function that it is given.
static void
checkWrapping(Interpreter &in, Operation *op, Int result,
              function_ref<APInt(function_ref<APInt(Int)>)> exactly) {
  auto flags = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op);
  if (!flags)
    return;
  unsigned width = 2 * laneWidth(op->getOperand(0).getType());
  auto asSigned = [&](Int value) { return value.sext(width); };
  auto asUnsigned = [&](Int value) { return value.zext(width); };
  if (flags.hasNoSignedWrap() && exactly(asSigned) != asSigned(result))
    in.poison("the result wraps in spite of nsw");
  if (flags.hasNoUnsignedWrap() && exactly(asUnsigned) != asUnsigned(result))
    in.poison("the result wraps in spite of nuw");
}

static void setLanewise(Interpreter &in, OpResult result,
                        function_ref<APInt(Int, Int)> compute) {
  Operation *op = result.getOwner();
  Lanes lanes;
  for (auto [lhs, rhs] :
       llvm::zip(in.lanes(op->getOperand(0)), in.lanes(op->getOperand(1))))
    lanes.push_back(compute(lhs, rhs));
  in.set(result, {lanes});
}

static void runBinary(Interpreter &in, Operation *op) {
  StringRef name = op->getName().getStringRef();
  Type type = op->getResult(0).getType();
  setLanewise(in, op->getResult(0), [&](Int lhs, Int rhs) {
    APInt result = combine(in, name, type, lhs, rhs);
    checkWrapping(in, op, result, [&](function_ref<APInt(Int)> widen) {
      return combine(in, name, type, widen(lhs), widen(rhs));
    });
    if (op->getInherentAttr("isExact").value_or(nullptr) &&
        lhs != (name.contains("div") ? result * rhs : result.shl(rhs)))
      in.poison("bits are lost in spite of exact");
    return result;
  });
}

template <typename Op, APInt (*highHalf)(Int, Int)>
static void runMultiplyExtended(Interpreter &in, Op op) {
  setLanewise(in, op->getResult(0), [](Int a, Int b) { return a * b; });
  setLanewise(in, op->getResult(1), highHalf);
}

static void runAddExtended(Interpreter &in, arith::AddUIExtendedOp op) {
  setLanewise(in, op->getResult(0), [](Int a, Int b) { return a + b; });
  setLanewise(in, op->getResult(1),
              [](Int a, Int b) { return APInt(1, (a + b).ult(a)); });
}

/// Both dialects spell their predicates alike.
template <typename Op, auto predicateOf>
static void runCompare(Interpreter &in, Op op) {
  StringRef predicate = stringifyEnum((op.*predicateOf)());
  setLanewise(in, op->getResult(0), [&](Int a, Int b) {
    bool less = predicate.starts_with("s") ? a.slt(b) : a.ult(b);
    return APInt(1, llvm::StringSwitch<bool>(predicate)
                        .Case("eq", a == b)
                        .Case("ne", a != b)
                        .EndsWith("lt", less)
                        .EndsWith("le", less || a == b)
                        .EndsWith("gt", !less && a != b)
                        .Default(!less));
  });
}

template <bool isSigned>
static void runCast(Interpreter &in, Operation *op) {
  unsigned width = laneWidth(op->getResult(0).getType());
  Lanes lanes;
  for (Int lane : in.lanes(op->getOperand(0))) {
    lanes.push_back(isSigned ? lane.sextOrTrunc(width)
                             : lane.zextOrTrunc(width));
    checkWrapping(in, op, lanes.back(),
                  [&](function_ref<APInt(Int)> widen) { return widen(lane); });
  }
  in.set(op->getResult(0), {lanes});
}

template <typename Op>
static void runToFloat(Interpreter &in, Op op) {
  APFloat real(cast<FloatType>(laneType(op.getType())).getFloatSemantics());
  Lanes lanes;
  for (Int lane : in.lanes(op.getIn())) {
    real.convertFromAPInt(lane, std::is_same_v<Op, arith::SIToFPOp>,
                          APFloat::rmNearestTiesToEven);
    lanes.push_back(real.bitcastToAPInt());
  }
  in.set(op, {lanes});
}

static llvm::RoundingMode roundingOf(Operation *op) {
  auto truncation = dyn_cast<arith::TruncFOp>(op);
  switch (truncation && truncation.getRoundingmode()
              ? *truncation.getRoundingmode()
              : arith::RoundingMode::to_nearest_even) {
  case arith::RoundingMode::to_nearest_even:
    return APFloat::rmNearestTiesToEven;
  case arith::RoundingMode::to_nearest_away:
    return APFloat::rmNearestTiesToAway;
  case arith::RoundingMode::upward:
    return APFloat::rmTowardPositive;
  case arith::RoundingMode::downward:
    return APFloat::rmTowardNegative;
  case arith::RoundingMode::toward_zero:
    return APFloat::rmTowardZero;
  }
  llvm_unreachable("unknown rounding mode");
}

static void runResizeFloat(Interpreter &in, Operation *op) {
  auto formatOf = [](Value value) -> const llvm::fltSemantics & {
    return cast<FloatType>(laneType(value.getType())).getFloatSemantics();
  };
  Lanes lanes;
  for (Int lane : in.lanes(op->getOperand(0))) {
    APFloat real(formatOf(op->getOperand(0)), lane);
    bool isInexact = false;
    real.convert(formatOf(op->getResult(0)), roundingOf(op), &isInexact);
    lanes.push_back(real.bitcastToAPInt());
  }
  in.set(op->getResult(0), {lanes});
}

/// Any value will do, and an odd one shows where it is used.
static void runPoison(Interpreter &in, ub::PoisonOp op) {
  in.set(op, {.lanes = countFrom(-999, op.getType()), .isPoison = true});
}

static void runSelect(Interpreter &in, arith::SelectOp op) {
  const Lanes &conditions = in.lanes(op.getCondition());
  if (conditions.size() == 1)
    return in.set(op, in.get(conditions.front().isOne() ? op.getTrueValue()
                                                        : op.getFalseValue()));
  Lanes lanes = in.lanes(op.getFalseValue());
  for (auto [lane, condition, chosen] :
       llvm::zip(lanes, conditions, in.lanes(op.getTrueValue())))
    if (condition.isOne())
      lane = chosen;
  in.set(op, {lanes});
}

static void runConstant(Interpreter &in, Operation *op) {
  Lanes lanes;
  auto append = [&](Attribute scalar) {
    if (auto integer = dyn_cast<IntegerAttr>(scalar))
      lanes.push_back(integer.getValue());
    else if (auto real = dyn_cast<FloatAttr>(scalar))
      lanes.push_back(real.getValue().bitcastToAPInt());
    else
      in.fail("the interpreter does not know this kind of constant");
  };
  Attribute value = op->getAttr("value");
  if (auto dense = dyn_cast<DenseElementsAttr>(value))
    llvm::for_each(dense.getValues<Attribute>(), append);
  else
    append(value);
  in.set(op->getResult(0), {lanes});
}

static void runSizeOf(Interpreter &in, index::SizeOfOp op) {
  in.set(op, Datum::index(in.indexWidth));
}

void defineArith(Semantics &semantics) {
  semantics.dialects
      .insert<arith::ArithDialect, index::IndexDialect, ub::UBDialect>();
  for (const IntegerOp &op : integerOps)
    semantics.ops[op.inArith] = semantics.ops[op.inIndex] = runBinary;
  for (const FloatOp &op : floatOps)
    semantics.ops[op.name] = runBinary;
  for (StringRef name : {"arith.extsi", "arith.index_cast", "index.casts"})
    semantics.ops[name] = runCast</*isSigned=*/true>;
  for (StringRef name : {"arith.extui", "arith.index_castui", "index.castu",
                         "arith.trunci", "arith.bitcast"})
    semantics.ops[name] = runCast</*isSigned=*/false>;
  for (StringRef name :
       {"arith.constant", "index.constant", "index.bool.constant"})
    semantics.ops[name] = runConstant;
  semantics.define(runAddExtended);
  semantics.define(
      runMultiplyExtended<arith::MulSIExtendedOp, llvm::APIntOps::mulhs>);
  semantics.define(
      runMultiplyExtended<arith::MulUIExtendedOp, llvm::APIntOps::mulhu>);
  semantics.define(runCompare<arith::CmpIOp, &arith::CmpIOp::getPredicate>);
  semantics.define(runCompare<index::CmpOp, &index::CmpOp::getPred>);
  semantics.define(runToFloat<arith::SIToFPOp>);
  semantics.define(runToFloat<arith::UIToFPOp>);
  semantics.ops["arith.extf"] = semantics.ops["arith.truncf"] = runResizeFloat;
  semantics.define(runPoison);
  semantics.define(runSelect);
  semantics.define(runSizeOf);
}

} // namespace lens::differential
