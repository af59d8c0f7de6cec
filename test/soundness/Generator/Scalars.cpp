// The ops of arith and index.

#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {
namespace {

enum class Operand : uint8_t { Any, Divisor, ShiftAmount };
enum class Flags : uint8_t { None, Overflow, Exact };

struct BinaryOp {
  StringLiteral inArith;
  StringLiteral inIndex;
  Operand rhs = Operand::Any;
  Flags flags = Flags::None;
};

} // namespace

constexpr BinaryOp binaryOps[] = {
    {"addi", "add", Operand::Any, Flags::Overflow},
    {"subi", "sub", Operand::Any, Flags::Overflow},
    {"muli", "mul", Operand::Any, Flags::Overflow},
    {"andi", "and"},
    {"ori", "or"},
    {"xori", "xor"},
    {"maxsi", "maxs"},
    {"maxui", "maxu"},
    {"minsi", "mins"},
    {"minui", "minu"},
    {"divsi", "divs", Operand::Divisor, Flags::Exact},
    {"divui", "divu", Operand::Divisor, Flags::Exact},
    {"ceildivsi", "ceildivs", Operand::Divisor},
    {"ceildivui", "ceildivu", Operand::Divisor},
    {"floordivsi", "floordivs", Operand::Divisor},
    {"remsi", "rems", Operand::Divisor},
    {"remui", "remu", Operand::Divisor},
    {"shli", "shl", Operand::ShiftAmount, Flags::Overflow},
    {"shrsi", "shrs", Operand::ShiftAmount, Flags::Exact},
    {"shrui", "shru", Operand::ShiftAmount, Flags::Exact},
};

static bool isScalar(const Name &name) { return name.type.isIntOrIndex(); }

static Type anyType(Writer &w) {
  if (w.chance(35))
    return w.index;
  return w.builder.getIntegerType(w.pick({1, 4, 4, 8, 8, 8, 16, 32, 32, 64}));
}

Type someType(Writer &w) {
  std::optional<Name> recent = w.recall([&](const Name &name) {
    return isScalar(name) && name.type != w.boolean;
  });
  return recent && w.chance(80) ? recent->type : anyType(w);
}

Type someCountingType(Writer &w) {
  Type type = someType(w);
  return type == w.boolean ? w.index : type;
}

SmallVector<Type> someTypes(Writer &w, int most) {
  SmallVector<Type> types;
  for (int64_t left = w.between(0, most); left > 0; --left)
    types.push_back(!types.empty() && w.chance(60) ? types.back()
                                                   : someType(w));
  return types;
}

Name someConstant(Writer &w, Type type) {
  // An index is written with 64 bits, of which it may keep fewer.
  if (type == w.index && w.indexWidth < 64 && w.chance(5))
    return w.constant(type, w.between(0, 8) + (int64_t(1) << w.indexWidth));
  if (w.chance(15))
    return w.constant(type, w.extreme(w.widthOf(type)));
  return w.constant(type, w.chance(70) ? w.between(0, 8) : w.between(-20, 40));
}

static std::string someOverflowFlags(Writer &w) {
  if (w.chance(80))
    return "";
  return formatv(" overflow<{0}>", w.pick({"nsw", "nsw", "nuw", "nsw, nuw"}));
}

static Name convert(Writer &w, const Name &value, Type type) {
  StringRef op = "arith.bitcast";
  std::string flags;
  if (value.type == w.index && type == w.index)
    return w.define(type, "index.sizeof");
  if (value.type == w.index || type == w.index) {
    op = w.pick({"arith.index_cast", "arith.index_castui", "index.casts",
                 "index.castu"});
  } else if (w.widthOf(type) > w.widthOf(value.type)) {
    op = w.pick({"arith.extsi", "arith.extui"});
  } else if (w.widthOf(type) < w.widthOf(value.type)) {
    op = "arith.trunci";
    flags = someOverflowFlags(w);
  }
  return w.define(
      type,
      formatv("{0} {1}{2} : {3} to {4}", op, value, flags, value.type, type),
      value.isSmall || w.widthOf(value.type) <= 4);
}

Name someValue(Writer &w, Type type) {
  auto same = w.recall([&](const Name &name) { return name.type == type; });
  if (same && w.chance(90))
    return *same;
  auto other = w.recall(
      [&](const Name &name) { return isScalar(name) && name.type != type; });
  return other && w.chance(80) ? convert(w, *other, type)
                               : someConstant(w, type);
}

Names someValues(Writer &w, ArrayRef<Type> types) {
  Names values;
  for (Type type : types)
    values.push_back(w.chance(25) ? someConstant(w, type) : someValue(w, type));
  return values;
}

Name smallValue(Writer &w, Type type) {
  int64_t largest = std::min<int64_t>(12, llvm::maxIntN(w.widthOf(type)));
  if (w.chance(30)) {
    int64_t value = w.between(0, largest);
    if (type == w.index && w.indexWidth < 64 && w.chance(10))
      value += int64_t(1) << w.indexWidth;
    return w.constant(type, value);
  }
  auto known = w.recall(
      [&](const Name &name) { return name.type == type && name.isSmall; });
  if (known && w.chance(70))
    return *known;
  Name value = someValue(w, type);
  Name limit = w.constant(type, w.between(1, largest));
  StringRef op = w.pick({"remui", "andi", "minui", "minsi"});
  if (op == "minsi")
    value = binary(w, "maxsi", value, w.constant(type, 0));
  value = binary(w, op, value, limit);
  value.isSmall = true;
  w.offer(value);
  return value;
}

Name positiveValue(Writer &w, Type type) {
  if (w.chance(70))
    return w.constant(type, w.pick({1, 1, 1, 2, 2, 3, 4, 4, 5, 7}));
  Name value = smallValue(w, type);
  return binary(w, "maxsi", value, w.constant(type, w.between(1, 2)));
}

Name binary(Writer &w, StringRef name, const Name &lhs, const Name &rhs) {
  const BinaryOp &op = *llvm::find_if(
      binaryOps, [&](const BinaryOp &op) { return op.inArith == name; });
  if (lhs.type == w.index && w.chance(30))
    return w.define(w.index,
                    formatv("index.{0} {1}, {2}", op.inIndex, lhs, rhs));
  std::string flags;
  if (op.flags == Flags::Overflow)
    flags = someOverflowFlags(w);
  else if (op.flags == Flags::Exact && w.chance(10))
    flags = " exact";
  return w.define(lhs.type, formatv("arith.{0} {1}, {2}{3} : {4}", name, lhs,
                                    rhs, flags, lhs.type));
}

Name addConstant(Writer &w, const Name &value, int64_t amount) {
  if (amount == 0)
    return value;
  if (amount < 0 && w.chance(60))
    return binary(w, "subi", value, w.constant(value.type, -amount));
  Name constant = w.constant(value.type, amount);
  return w.chance(80) ? binary(w, "addi", value, constant)
                      : binary(w, "addi", constant, value);
}

static Name someOperand(Writer &w, Type type, Operand kind) {
  if (kind == Operand::Any || w.chance(15))
    return someValues(w, type).front();
  if (type == w.boolean)
    return w.constant(type, kind == Operand::Divisor);
  if (kind == Operand::ShiftAmount) {
    int64_t widest = w.chance(70) ? 3 : w.widthOf(type) - 1;
    if (w.chance(65))
      return w.constant(type, w.between(0, widest));
    Name amount = someValue(w, type);
    return binary(w, "andi", amount, w.constant(type, widest));
  }
  if (w.chance(20))
    return w.constant(type, w.between(-8, -1));
  if (w.chance(80))
    return positiveValue(w, type);
  Name divisor = someValue(w, type);
  return binary(w, "ori", divisor, w.constant(type, 1));
}

void writeArithmetic(Writer &w) {
  // Relations come from sums and products, so those get more turns.
  BinaryOp op = w.pickFrom(
      ArrayRef(binaryOps).take_front(w.chance(35) ? 3 : std::size(binaryOps)));
  Type type = someType(w);
  Name lhs = w.chance(10) ? someConstant(w, type) : someValue(w, type);
  binary(w, op.inArith, lhs, someOperand(w, type, op.rhs));
}

void writeExtendedArithmetic(Writer &w) {
  Type type = someType(w);
  Names operands = someValues(w, {type, type});
  StringRef op = w.pick({"addui", "mulsi", "mului"});
  bool carries = op == "addui";
  Names results = w.results({type, carries ? w.boolean : type});
  w.line(formatv("{0}arith.{1}_extended {2} : {3}{4}", assign(results), op,
                 listNames(operands), type, carries ? ", i1" : ""));
  w.offer(results);
}

void writeCast(Writer &w) {
  Name value = someValue(w, someType(w));
  convert(w, value, anyType(w));
}

Name compare(Writer &w, StringRef predicate, const Name &lhs, const Name &rhs) {
  if (lhs.type == w.index && w.chance(30))
    return w.define(w.boolean,
                    formatv("index.cmp {0}({1}, {2})", predicate, lhs, rhs));
  return w.define(w.boolean, formatv("arith.cmpi {0}, {1}, {2} : {3}",
                                     predicate, lhs, rhs, lhs.type));
}

static Name someComparison(Writer &w, const Name &lhs, const Name &rhs) {
  StringRef predicate = w.pick(
      {"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"});
  // What follows a guard should use what it is about.
  w.offer(lhs);
  return w.chance(80) ? compare(w, predicate, lhs, rhs)
                      : compare(w, predicate, rhs, lhs);
}

Name someCondition(Writer &w) {
  if (w.chance(10))
    return someValue(w, w.boolean);
  if (w.chance(10)) {
    Name negated = someCondition(w);
    return binary(w, "xori", negated, w.constant(w.boolean, 1));
  }
  if (w.chance(22)) {
    Name first = someCondition(w);
    Name second = someCondition(w);
    if (w.chance(15))
      return select(w, first, second, someConstant(w, w.boolean));
    return binary(w, w.pick({"andi", "andi", "ori", "ori", "xori"}), first,
                  second);
  }
  Type type = someType(w);
  Name lhs = someValue(w, type);
  Name rhs = someValue(w, type);
  if (rhs.text == lhs.text || w.chance(35))
    rhs = someConstant(w, type);
  return someComparison(w, lhs, rhs);
}

Name select(Writer &w, const Name &condition, const Name &ifTrue,
            const Name &ifFalse) {
  return w.define(ifTrue.type,
                  formatv("arith.select {0}, {1}, {2} : {3}", condition, ifTrue,
                          ifFalse, ifTrue.type));
}

void writeSelect(Writer &w) {
  Type type = someType(w);
  Names choices = someValues(w, {type, type});
  Name condition = w.chance(50) ? someComparison(w, choices[0], choices[1])
                                : someCondition(w);
  if (w.chance(30))
    choices[0] = addConstant(w, choices[0], w.between(-3, 3));
  select(w, condition, choices[0], choices[1]);
}

} // namespace lens::soundness
