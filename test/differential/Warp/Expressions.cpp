// The ops that compute a value in a warp region.

#include "test/differential/Warp/WarpWriter.h"

using namespace mlir;

namespace lens::differential {

constexpr unsigned maxDepth = 3;
/// No operand is made larger than this.
constexpr int64_t maxOperandElements = 512;

Type withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

VectorType withShape(VectorType type, ArrayRef<int64_t> shape) {
  return VectorType::get(shape, type.getElementType());
}

std::string WarpWriter::define(StringRef op, const Twine &rest) {
  out.note(op);
  return out.define(op + " " + rest);
}

std::string WarpWriter::value(Type type) {
  auto candidates = llvm::filter_to_vector(
      visible, [&](const Named &named) { return named.type == type; });
  if (!candidates.empty() && out.chance(35)) {
    out.note("value used again");
    return candidates[out.between(0, candidates.size() - 1)].name;
  }
  std::string name;
  ++depth;
  if (depth > maxDepth || out.chance(15))
    name = writeLeaf(type);
  else if (out.hasRoomForLoop() && out.chance(10))
    name = out.chance(55) ? writeFor(type) : writeIf(type);
  else if (auto vector = dyn_cast<VectorType>(type))
    name = writeVector(vector);
  else
    name = writeScalar(type);
  --depth;
  visible.push_back({name, type});
  return name;
}

std::string WarpWriter::indexBelow(int64_t end) {
  Type index = out.builder.getIndexType();
  if (out.chance(45) || depth > maxDepth + 1)
    return out.constant(out.builder.getIndexAttr(out.between(0, end - 1)));
  if (out.chance(50))
    return out.argument(out.builder.getIndexAttr(out.between(0, end - 1)));
  std::string any = value(index);
  std::string bound = out.constant(out.builder.getIndexAttr(end));
  return out.define(formatv("arith.remui {0}, {1} : index", any, bound));
}

std::string WarpWriter::writeConstant(Type type) {
  Type scalar = laneType(type);
  auto pickNumber = [&]() -> Attribute {
    int64_t number = out.between(-9, 20);
    if (isa<FloatType>(scalar))
      return FloatAttr::get(scalar, double(number));
    return IntegerAttr::get(
        scalar,
        APInt(64, number, /*isSigned=*/true).sextOrTrunc(laneWidth(type)));
  };
  Attribute constant = pickNumber();
  if (auto vector = dyn_cast<VectorType>(type)) {
    SmallVector<Attribute> numbers(out.chance(60) ? 1
                                                  : vector.getNumElements());
    std::ranges::generate(numbers, pickNumber);
    constant = DenseElementsAttr::get(vector, numbers);
  }
  return define("arith.constant", formatv("{0}", constant));
}

std::string WarpWriter::writeCast(const std::string &indices, Type type) {
  Type from = withElement(type, out.builder.getIndexType());
  if (type == from)
    return indices;
  if (!isa<FloatType>(laneType(type)))
    return out.define(
        formatv("arith.index_cast {0} : {1} to {2}", indices, from, type));
  Type integers = withElement(type, out.builder.getI32Type());
  return out.define(formatv("arith.sitofp {0} : {1} to {2}",
                            writeCast(indices, integers), integers, type));
}

std::string WarpWriter::writeLeaf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (out.chance(2)) {
    out.note("op with unknown effects");
    return out.freshValue(type);
  }
  if (out.chance(20))
    return writeConstant(type);
  if (laneType(type).isInteger(1))
    return vector ? writeMask(vector) : writeConstant(type);
  if (vector && vector.getRank() == 1 && out.chance(20))
    return writeCast(
        define("vector.step",
               formatv(": {0}", vector.clone(out.builder.getIndexType()))),
        type);
  return writeRead(type);
}

std::string WarpWriter::writeScalar(Type type) {
  int64_t choice = out.between(1, 10);
  if (choice <= 4)
    return writeExtract(type);
  return choice <= 8 ? writeReduction(type) : writeElementwise(type);
}

std::string WarpWriter::writeVector(VectorType type) {
  int64_t choice = out.between(0, 9);
  if (type.getRank() == 0)
    choice = out.pick({0, 1, 9});
  switch (choice) {
  case 0:
    return writeBroadcast(type);
  case 1:
    return writeInsert(type);
  case 2:
    return writeTranspose(type);
  case 3:
    return writeShapeCast(type);
  case 4:
    return writeExtract(type);
  case 5:
    return writeExtractSlice(type);
  case 6:
    return writeInsertSlice(type);
  default:
    return writeElementwise(type);
  }
}

std::string WarpWriter::writeElementwise(Type type) {
  Type i1 = out.builder.getI1Type();
  if (laneType(type) == i1 && element.isIntOrIndex() && out.chance(50)) {
    Type compared = withElement(type, element);
    std::string lhs = value(compared);
    std::string rhs = value(compared);
    return out.define(
        formatv("arith.cmpi slt, {0}, {1} : {2}", lhs, rhs, compared));
  }
  std::string lhs = value(type);
  std::string rhs = value(type);
  if (out.chance(20)) {
    Type condition = out.chance(70) ? withElement(type, i1) : i1;
    return define("arith.select",
                  formatv("{0}, {1}, {2} : {3}, {4}", value(condition), lhs,
                          rhs, condition, type));
  }
  if (laneType(type).isInteger() && out.chance(15)) {
    out.note("arith.mului_extended");
    std::string low = out.freshName(), high = out.freshName();
    out.line(formatv("{0}, {1} = arith.mului_extended {2}, {3} : {4}", low,
                     high, lhs, rhs, type));
    visible.push_back({high, type});
    return low;
  }
  StringRef op = isa<FloatType>(laneType(type))
                     ? out.pick({"addf", "subf", "mulf", "maximumf"})
                     : out.pick({"addi", "subi", "muli", "xori"});
  return out.define(formatv("arith.{0} {1}, {2} : {3}", op, lhs, rhs, type));
}

std::string WarpWriter::writeMask(VectorType type) {
  Indices sizes(type.getShape());
  if (sizes.empty())
    sizes.push_back(1);
  if (out.chance(40)) {
    for (int64_t &size : sizes)
      size = out.between(1, size);
    return define("vector.constant_mask",
                  formatv("{0} : {1}", printIndices(sizes), type));
  }
  auto bounds = llvm::map_to_vector(sizes, [&](int64_t size) {
    if (out.chance(5))
      return out.argument(
          out.builder.getIndexAttr(out.pick<int64_t>({-1, INT64_MIN + 1})));
    return indexBelow(size + 2);
  });
  return define("vector.create_mask",
                formatv("{0} : {1}", llvm::join(bounds, ", "), type));
}

std::string WarpWriter::writeBroadcast(VectorType type) {
  Type source = type.getElementType();
  if (out.chance(65)) {
    Indices shape(type.getShape().take_back(out.between(0, type.getRank())));
    for (int64_t &size : shape)
      size = out.chance(25) ? 1 : size;
    source = withShape(type, shape);
  }
  return define("vector.broadcast",
                formatv("{0} : {1} to {2}", value(source), source, type));
}

std::string WarpWriter::writeTranspose(VectorType type) {
  Indices order = out.permutation(type.getRank()), shape(order.size());
  for (auto [origin, size] : llvm::zip(order, type.getShape()))
    shape[origin] = size;
  Type source = withShape(type, shape);
  return define("vector.transpose",
                formatv("{0}, {1} : {2} to {3}", value(source),
                        printIndices(order), source, type));
}

std::string WarpWriter::writeShapeCast(VectorType type) {
  Indices shape(out.between(1, 3), 1);
  int64_t rest = type.getNumElements();
  for (int64_t factor = 2; rest > 1; ++factor)
    for (; rest % factor == 0; rest /= factor)
      shape[out.between(0, shape.size() - 1)] *= factor;
  Type source = withShape(type, shape);
  return define("vector.shape_cast",
                formatv("{0} : {1} to {2}", value(source), source, type));
}

std::string WarpWriter::writePosition(ArrayRef<int64_t> sizes) {
  auto position = llvm::map_to_vector(sizes, [&](int64_t size) {
    if (out.chance(55))
      return std::to_string(out.between(0, size - 1));
    out.note("dynamic position");
    return indexBelow(size);
  });
  return "[" + llvm::join(position, ", ") + "]";
}

std::string WarpWriter::writeExtract(Type type) {
  Indices leading, shape;
  if (auto vector = dyn_cast<VectorType>(type)) {
    if (vector.getRank() > 2 ||
        3 * vector.getNumElements() > maxOperandElements)
      return writeElementwise(type);
    shape = leading = {out.between(1, 3)};
    llvm::append_range(shape, vector.getShape());
  } else if (auto any = dyn_cast<VectorType>(pickType())) {
    shape = leading = Indices(any.getShape());
  }
  auto source = VectorType::get(shape, laneType(type));
  std::string whole = value(source);
  return define("vector.extract",
                formatv("{0}{1} : {2} from {3}", whole, writePosition(leading),
                        type, source));
}

std::string WarpWriter::writeInsert(VectorType type) {
  int64_t count =
      out.between(std::min<int64_t>(1, type.getRank()), type.getRank());
  Type part = type.getElementType();
  if (count < type.getRank())
    part = withShape(type, type.getShape().drop_front(count));
  std::string inserted = value(part);
  std::string whole = value(type);
  return define("vector.insert",
                formatv("{0}, {1}{2} : {3} into {4}", inserted, whole,
                        writePosition(type.getShape().take_front(count)), part,
                        type));
}

std::string WarpWriter::writeExtractSlice(VectorType type) {
  Indices shape(type.getShape()), offsets;
  Indices sizes(type.getShape().take_front(out.between(1, type.getRank())));
  for (size_t dim : llvm::seq(sizes.size())) {
    if (out.chance(50) &&
        2 * ShapedType::getNumElements(shape) <= maxOperandElements)
      shape[dim] += out.between(1, shape[dim]);
    offsets.push_back(out.between(0, shape[dim] - sizes[dim]));
  }
  Type source = withShape(type, shape);
  return define(
      "vector.extract_strided_slice",
      formatv("{0} {{offsets = {1}, sizes = {2}, strides = {3}} : {4} to {5}",
              value(source), printIndices(offsets), printIndices(sizes),
              printIndices(Indices(sizes.size(), 1)), source, type));
}

std::string WarpWriter::writeInsertSlice(VectorType type) {
  int64_t dropped = out.between(0, type.getRank() - 1);
  Indices shape, offsets;
  for (auto [dim, size] : llvm::enumerate(type.getShape())) {
    int64_t extent = 1;
    if (int64_t(dim) >= dropped)
      shape.push_back(extent = out.chance(60) ? size : out.between(1, size));
    offsets.push_back(out.between(0, size - extent));
  }
  Type part = withShape(type, shape);
  std::string inserted = value(part);
  return define(
      "vector.insert_strided_slice",
      formatv("{0}, {1} {{offsets = {2}, strides = {3}} : {4} into {5}",
              inserted, value(type), printIndices(offsets),
              printIndices(Indices(shape.size(), 1)), part, type));
}

std::string WarpWriter::writeReduction(Type type) {
  int64_t length = warpSize * out.pick({1, 1, 2, 3, 4});
  auto source =
      VectorType::get(out.chance(8) ? out.pick({1, 6}) : length, type);
  bool isFloat = isa<FloatType>(type);
  StringRef kind = isFloat ? out.pick({"add", "add", "mul", "minnumf",
                                       "maxnumf", "minimumf", "maximumf"})
                           : out.pick({"add", "mul", "minui", "minsi", "maxui",
                                       "maxsi", "and", "or", "xor"});
  out.note("reduction " + kind);
  // Floats are kept to 0 to 7, or to -1 and 1, so that the order of sums does
  // not matter.
  auto operand = [&](Type wanted) {
    if (!isFloat)
      return value(wanted);
    Type indices = withElement(wanted, out.builder.getIndexType());
    auto apply = [&](StringRef op, const std::string &lhs, int64_t rhs) {
      std::string constant = out.define(
          formatv(isa<VectorType>(wanted) ? "arith.constant dense<{0}> : {1}"
                                          : "arith.constant {0} : {1}",
                  rhs, indices));
      return out.define(
          formatv("{0} {1}, {2} : {3}", op, lhs, constant, indices));
    };
    std::string small =
        apply("arith.andi", value(indices), kind == "mul" ? 2 : 7);
    return writeCast(kind == "mul" ? apply("arith.subi", small, 1) : small,
                     wanted);
  };
  std::string operands = operand(source);
  if (out.chance(40)) {
    out.note("accumulator");
    operands += ", " + operand(type);
  }
  return define("vector.reduction", formatv("<{0}>, {1} : {2} into {3}", kind,
                                            operands, source, type));
}

} // namespace lens::differential
