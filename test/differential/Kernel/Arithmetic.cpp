#include "test/differential/Kernel/Arithmetic.h"
#include "mlir/AsmParser/AsmParser.h"
#include "test/differential/Interpreter/Datum.h"

using namespace mlir;

namespace lens::differential {

static Type withLanes(Type type, Type lane) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(lane) : lane;
}

Type Arithmetic::parse(StringRef type) const {
  return parseType(type, out.builder.getContext());
}

std::string Arithmetic::apply(StringRef op, const Named &lhs,
                              const std::string &rhs) {
  return out.define(
      formatv("arith.{0} {1}, {2} : {3}", op, lhs.name, rhs, lhs.type));
}

template <typename Number>
std::string Arithmetic::constant(Type type, Number number) {
  return out.define(formatv(isa<VectorType>(type)
                                ? "arith.constant dense<{0}> : {1}"
                                : "arith.constant {0} : {1}",
                            number, type));
}

Named Arithmetic::cast(StringRef op, const Named &value, StringRef element) {
  Type to = withLanes(value.type, parse(element));
  return {out.define(
              formatv("{0} {1} : {2} to {3}", op, value.name, value.type, to)),
          to};
}

Named Arithmetic::choose(const Named &value, const std::string &other) {
  Named holds{out.define(formatv("arith.cmpi {0}, {1}, {2} : {3}",
                                 out.pick({"slt", "ult", "sge", "ne"}),
                                 value.name, other, value.type)),
              withLanes(value.type, out.builder.getI1Type())};
  if (isa<VectorType>(holds.type) && out.chance(50))
    holds = {out.define(formatv("vector.extract {0}[1] : i1 from {1}",
                                holds.name, holds.type)),
             out.builder.getI1Type()};
  return {
      out.define(formatv("arith.select {0}, {1}, {2} : {3}, {4}", holds.name,
                         value.name, other, holds.type, value.type)),
      value.type};
}

/// Casts to `index` and back, from a type that fits a 32-bit index.
Named Arithmetic::computeIndex(const Named &value) {
  out.note("index arithmetic");
  StringRef there = laneWidth(value.type) < 32
                        ? out.pick({"index.casts", "index.castu"})
                        : "index.casts";
  Named index = cast(there, value, "index");
  // Lavapipe misjudges the sign of what it sees extended to 64 bits.
  index.name = apply("addi", index, out.define("gpu.block_id x"));
  StringRef op = out.pick(
      {"rems", "rems", "divs", "floordivs", "ceildivs", "mod", "floordiv"});
  if (op == "mod" || op == "floordiv") {
    index.name = out.define(formatv(
        "affine.apply affine_map<(x) -> (x {0} 7)>({1})", op, index.name));
  } else {
    std::string divisor = constant(index.type, out.pick({-7, 3}));
    index.name =
        out.define(formatv("index.{0} {1}, {2}", op, index.name, divisor));
  }
  if (out.chance(50))
    return index;
  return cast(out.pick({"index.casts", "index.castu"}), index,
              formatv("{0}", value.type).str());
}

/// First an op that may leave anything in the high bits, or give the lowest
/// number. Then an op that is sensitive to that.
Named Arithmetic::computeInteger(Named value) {
  out.note("integer arithmetic");
  StringRef first = out.pick({"addi", "muli", "subi", "shli"});
  int64_t operand =
      first == "shli" ? laneWidth(value.type) - 1 : out.between(-8, 7);
  value.name = apply(first, value, constant(value.type, operand));
  if (value.type.isInteger() && laneWidth(value.type) <= 32 && out.chance(40))
    return computeIndex(value);
  StringRef op = out.pick({"divsi", "divui", "remsi", "remsi", "remui",
                           "floordivsi", "shrsi", "shrui", "shli", "maxsi",
                           "minui", "cmpi", "cmpi", ""});
  bool isNegative = op.starts_with("m") ||
                    (op.ends_with("si") && op != "shrsi" && out.chance(50));
  std::string other = constant(value.type, isNegative ? -3 : 3);
  if (op == "cmpi")
    return choose(value, other);
  return op.empty() ? value : Named{apply(op, value, other), value.type};
}

/// Several ops, whose results do not fit 16 bits.
Named Arithmetic::computeNarrowFloat(Named value) {
  out.note("rounding between ops");
  forbidsFloat16 |= laneType(value.type).isF16();
  for (int64_t left = out.between(1, 3); left > 0; --left) {
    std::string other =
        constant(value.type, out.pick<StringRef>({"0.1", "1.7", "-333.3"}));
    value.name = apply(out.pick({"addf", "subf", "mulf"}), value, other);
  }
  if (isa<VectorType>(value.type) && out.chance(50))
    value = {out.define(formatv("vector.reduction <{0}>, {1} : {2} into {3}",
                                out.pick({"add", "mul"}), value.name,
                                value.type, laneType(value.type))),
             laneType(value.type)};
  return value;
}

/// From an integer or a wide float to a 16-bit float.
Named Arithmetic::narrow(Named value) {
  StringRef op = out.pick({"arith.sitofp", "arith.uitofp"});
  if (isa<FloatType>(laneType(value.type))) {
    op = "arith.truncf";
    value.name = apply("mulf", value, constant(value.type, "1.2345"));
  }
  return computeNarrowFloat(cast(op, value, out.pick({"f16", "bf16"})));
}

Named Arithmetic::convert(const Named &value) {
  using Conversion = std::pair<StringRef, StringRef>;
  Type from = laneType(value.type);
  Conversion conversion{"extf", "f32"};
  if (laneWidth(from) == 16 && out.chance(25) && !from.isBF16())
    conversion = {"bitcast", "i16"};
  else if (from.isInteger())
    conversion = out.pick<Conversion>({{"extsi", "i32"},
                                       {"extui", "i32"},
                                       {"extsi", "i64"},
                                       {"extui", "i64"},
                                       {"sitofp", "f32"},
                                       {"uitofp", "f32"},
                                       {"index_cast", "index"},
                                       {"index_castui", "index"}});
  out.note("conversion");
  if (conversion.second == "i64")
    required.insert("Int64");
  return cast(("arith." + conversion.first).str(), value, conversion.second);
}

Named Arithmetic::compute(const Named &value) {
  Type lane = laneType(value.type);
  if (!lane.isSignlessIntOrFloat() || lane.isInteger(1) || out.chance(15))
    return value;
  bool isNarrowFloat = lane.isFloat() && laneWidth(lane) == 16;
  Named result;
  if (isNarrowFloat && out.chance(60))
    result = computeNarrowFloat(value);
  else if (!isNarrowFloat && out.chance(20))
    result = narrow(value);
  else if (lane.isInteger())
    result = computeInteger(value);
  else
    result = {apply(out.pick({"addf", "mulf"}), value, value.name), value.type};
  return laneWidth(result.type) < 32 && out.chance(50) ? convert(result)
                                                       : result;
}

} // namespace lens::differential
