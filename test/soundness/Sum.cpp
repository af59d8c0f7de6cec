#include "test/soundness/Sum.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;

namespace lens::soundness {

unsigned indexWidthIn(Region &region) {
  return DataLayout::closest(region.getParentOp())
      .getTypeSizeInBits(IndexType::get(region.getContext()));
}

unsigned Quantity::width() const {
  return dim || value.getType().isIndex()
             ? indexWidthIn(*Value(value).getParentRegion())
             : differential::laneWidth(value.getType());
}

std::optional<int64_t> Quantity::read(const Interpreter &in) const {
  const differential::Datum &datum = in.get(value);
  if (datum.isPoison)
    return std::nullopt;
  if (dim)
    return datum.memref.sizes[*dim];
  const APInt &bits = datum.lanes.front();
  return bits.getBitWidth() == 1 ? bits.isOne() : bits.getSExtValue();
}

static bool consume(StringRef &text, StringRef token) {
  text = text.ltrim();
  return text.consume_front(token);
}

static std::optional<DynamicAPInt> consumeNumber(StringRef &text) {
  text = text.ltrim();
  APInt number;
  if (text.consumeInteger(10, number))
    return std::nullopt;
  return DynamicAPInt(number.zext(number.getBitWidth() + 1));
}

static Expected<Quantity>
consumeQuantity(StringRef &text, function_ref<Value(StringRef)> lookUp) {
  bool isSize = consume(text, "dim(");
  StringRef name = text.take_until([](char c) { return c == ' ' || c == ','; });
  text = text.drop_front(name.size());
  Value value = lookUp(name);
  if (!value)
    return createStringError("'" + name + "' is not in scope");
  if (!isSize && value.getType().isIntOrIndex())
    return Quantity{value};

  auto type = dyn_cast<MemRefType>(value.getType());
  unsigned dim = 0;
  if (!isSize || !type || !text.consume_front(", ") ||
      text.consumeInteger(10, dim) || !consume(text, ")") ||
      dim >= type.getRank())
    return createStringError("the term with " + name + " is not a number");
  return Quantity{value, dim};
}

Expected<Sum> Sum::parse(StringRef text,
                         function_ref<Value(StringRef)> lookUp) {
  Sum sum;
  bool isNegative = consume(text, "-");
  do {
    std::optional<DynamicAPInt> number = consumeNumber(text);
    DynamicAPInt factor = number.value_or(DynamicAPInt(1));
    if (isNegative)
      factor = -factor;
    if (number && !consume(text, "*")) {
      sum.constant += factor;
    } else {
      Expected<Quantity> quantity = consumeQuantity(text, lookUp);
      if (!quantity)
        return quantity.takeError();
      sum.terms.emplace_back(factor, *quantity);
    }
    isNegative = consume(text, "-");
  } while (isNegative || consume(text, "+"));
  if (!text.empty())
    return createStringError("'" + text + "' is not part of a sum");
  return sum;
}

std::optional<DynamicAPInt> Sum::evaluate(const Interpreter &in) const {
  DynamicAPInt total = constant;
  for (const auto &[factor, quantity] : terms) {
    std::optional<int64_t> number = quantity.read(in);
    if (!number)
      return std::nullopt;
    total += factor * *number;
  }
  return total;
}

} // namespace lens::soundness
