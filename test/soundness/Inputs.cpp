#include "test/soundness/Inputs.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace lens::differential;

namespace lens::soundness {

constexpr unsigned mostExhaustiveBits = 8;
/// Keeps the product of a few sizes within an index.
constexpr uint64_t sizeLimit = 1 << 20;

Inputs::Inputs(Region &body, ArrayRef<NamedValue> names) : body(body) {
  for (const NamedValue &named : names) {
    if (APInt constant; matchPattern(named.value, m_ConstantInt(&constant)))
      constants.push_back(constant.getSExtValue());
    if (!llvm::is_contained(body.getArguments(), named.value))
      continue;
    auto type = dyn_cast<MemRefType>(named.value.getType());
    if (!type) {
      slots.push_back({{named.value}, named.name});
      continue;
    }
    for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
      if (type.isDynamicDim(dim))
        slots.push_back(
            {{named.value, dim}, formatv("dim({0}, {1})", named.name, dim)});
  }
}

Input Inputs::fill(function_ref<int64_t(unsigned)> choose) const {
  Input input;
  for (const Slot &slot : slots) {
    unsigned width = slot.quantity.width();
    uint64_t bits = choose(width);
    if (slot.quantity.dim)
      input.push_back(bits % sizeLimit);
    else
      input.push_back(width == 1 ? bits & 1 : llvm::SignExtend64(bits, width));
  }
  return input;
}

std::vector<Input> Inputs::all() const {
  unsigned totalWidth = 0;
  for (const Slot &slot : slots)
    totalWidth += slot.quantity.width();
  std::vector<Input> inputs;
  if (totalWidth <= mostExhaustiveBits)
    for (int64_t bits : llvm::seq(1 << totalWidth))
      inputs.push_back(fill(
          [&](unsigned width) { return std::exchange(bits, bits >> width); }));
  return inputs;
}

static int64_t nearOneOf(Random &random, ArrayRef<int64_t> numbers) {
  uint64_t number = random.pickFrom(numbers);
  return number + random.between(-1, 1);
}

Input Inputs::some(Random &random) const {
  int wildPercent = random.pick({0, 30, 70});
  Input input = fill([&](unsigned width) {
    if (random.chance(wildPercent))
      return random.chance(70) ? random.extreme(width)
                               : random.between(-20, -1);
    return random.chance(25) ? nearOneOf(random, constants)
                             : random.between(0, 12);
  });
  // An empty memref takes no memory, so its other size may be any index.
  if (size_t count = slots.size();
      count > 1 && slots[count - 2].quantity.dim && random.chance(15)) {
    input[count - 1] = 0;
    input[count - 2] =
        llvm::maxIntN(slots.back().quantity.width()) - random.between(0, 2);
    if (random.chance(50))
      std::swap(input[count - 1], input[count - 2]);
  }
  return input;
}

Input Inputs::plain(Random &random) const {
  return fill([&](unsigned) -> int64_t {
    if (random.chance(25))
      return nearOneOf(random, constants);
    return random.pick({0, 0, 1, 1, 2, 3, 8, 8, 64, 1024, -1});
  });
}

Datum memRefWithoutData(Location origin, Type elementType,
                        ArrayRef<int64_t> sizes) {
  return {.memref = {{0, Indices(sizes), rowMajorStrides(sizes)},
                     std::make_shared<Buffer>(Buffer{origin, elementType})}};
}

Data Inputs::arguments(const Input &input) const {
  Data data;
  const int64_t *next = input.begin();
  for (BlockArgument parameter : body.getArguments()) {
    auto type = dyn_cast<MemRefType>(parameter.getType());
    if (!type) {
      data.push_back({countFrom(*next++, parameter.getType())});
      continue;
    }
    Indices sizes(type.getShape());
    for (int64_t &size : sizes)
      if (ShapedType::isDynamic(size))
        size = *next++;
    data.push_back(
        memRefWithoutData(parameter.getLoc(), type.getElementType(), sizes));
  }
  return data;
}

std::string Inputs::describe(const Input &input) const {
  SmallVector<std::string> parts;
  for (auto [slot, number] : llvm::zip_equal(slots, input))
    parts.push_back(formatv("{0} = {1}", slot.name, number));
  return parts.empty() ? "no inputs" : llvm::join(parts, ", ");
}

} // namespace lens::soundness
