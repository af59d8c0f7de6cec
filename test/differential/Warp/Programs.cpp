// The kernel, its warp ops, and the loops and branches in and around them.

#include "test/differential/Warp/WarpWriter.h"

using namespace mlir;

namespace lens::differential {

/// Sums of this many small floats are exact in any order.
constexpr int64_t maxElements = 256;

template <typename Range>
static std::string list(const Range &items) {
  return formatv("{0}", llvm::make_range(items.begin(), items.end()));
}

Indices WarpWriter::pickShape() {
  Indices shape(out.pick({1, 1, 2, 2, 3}), 1);
  int64_t last = std::ssize(shape) - 1;
  bool isSpread = out.chance(40);
  int64_t dim = out.between(0, last);
  for (int64_t lanes = 1; lanes < warpSize; lanes *= 2)
    shape[isSpread ? out.between(0, last) : dim] *= 2;
  // Several warps pass vectors by shuffles, which are slow to simulate.
  int64_t most = warps > 1 ? std::max<int64_t>(64, warpSize) : maxElements;
  for (int64_t &size : shape)
    if (int64_t factor = out.pick({1, 1, 2, 3, 4});
        ShapedType::getNumElements(shape) * factor <= most)
      size *= factor;
  return shape;
}

Type WarpWriter::pickType() {
  if (out.chance(20))
    return element;
  Type own = out.chance(7) ? out.builder.getI1Type() : element;
  if (out.chance(12))
    return VectorType::get(
        out.pick<Indices>({{}, {}, {1}, {1, 1}, {3}, {2, 3}}), own);
  return VectorType::get(shapes[out.between(0, shapes.size() - 1)], own);
}

Type WarpWriter::pickShare(Type whole) {
  auto vector = dyn_cast<VectorType>(whole);
  if (!vector)
    return whole;
  out.note("rank " + Twine(vector.getRank()));
  if (vector.getNumElements() % warpSize != 0 || out.chance(10)) {
    out.note("no distributed dimension");
    return whole;
  }
  Indices shape(vector.getShape());
  bool isSpread = out.chance(50);
  int64_t dim = out.between(0, shape.size() - 1);
  for (int64_t lanes = 1; lanes < warpSize; lanes *= 2) {
    while (shape[dim] % 2 != 0)
      dim = (dim + 1) % vector.getRank();
    shape[dim] /= 2;
    if (isSpread)
      dim = out.between(0, shape.size() - 1);
  }
  auto isSplit = [](auto sizes) { return get<0>(sizes) != get<1>(sizes); };
  out.note(llvm::count_if(llvm::zip(shape, vector.getShape()), isSplit) > 1
               ? "several distributed dimensions"
               : "one distributed dimension");
  out.note(vector.getNumElements() > warpSize ? "several elements for a lane"
                                              : "one element for a lane");
  return withShape(vector, shape);
}

/// One that differs from lane to lane, and from element to element.
std::string WarpWriter::writeLaneValue(Type type) {
  Type indices = withElement(type, out.builder.getIndexType());
  std::string own = ids.thread;
  if (isa<VectorType>(type))
    own = out.define(
        formatv("vector.broadcast {0} : index to {1}", own, indices));
  std::string others = writeConstant(indices);
  return writeCast(
      out.define(formatv("arith.addi {0}, {1} : {2}", own, others, indices)),
      type);
}

SmallVector<WarpWriter::Named> WarpWriter::openOp(const Twine &header,
                                                  const Yields &results) {
  SmallVector<Named> named;
  SmallVector<std::string> names;
  for (Type type : results)
    names.push_back(named.emplace_back(out.freshName(), type).name);
  if (results.empty())
    out.open(header);
  else
    out.open(list(names) + " = " + header + " -> (" + list(results) + ")");
  return named;
}

void WarpWriter::writeBody(ArrayRef<Named> arguments, StringRef terminator,
                           const Yields &yields) {
  size_t outerValues = visible.size();
  llvm::append_range(visible, arguments);
  writeStatements(yields.empty() ? 3 : 2);
  auto values =
      llvm::map_to_vector(yields, [&](Type type) { return value(type); });
  if (out.chance(30))
    writeStatements(1);
  if (!yields.empty())
    out.line(terminator + " " + list(values) + " : " + list(yields));
  visible.resize(outerValues);
  out.closeTo(out.depth() - 1);
}

SmallVector<WarpWriter::Named> WarpWriter::writeWarpOp() {
  if (out.chance(25))
    writeOutsideAccess();
  SmallVector<Named> arguments;
  SmallVector<std::string> operands, declarations;
  Yields operandTypes, yields, results;
  for (int64_t left = out.pick({0, 0, 0, 1, 2}); left > 0; --left) {
    out.note("operand of a warp op");
    Type whole = pickType();
    operandTypes.push_back(pickShare(whole));
    operands.push_back(writeLaneValue(operandTypes.back()));
    arguments.push_back({out.freshName(), whole});
    declarations.push_back(formatv("{0}: {1}", arguments.back().name, whole));
  }
  for (int64_t left = out.between(0, 3); left > 0; --left) {
    yields.push_back(pickType());
    results.push_back(pickShare(yields.back()));
  }
  std::string header =
      formatv("gpu.warp_execute_on_lane_0({0})[{1}]", ids.lane, warpSize);
  if (!operands.empty())
    header += " args(" + list(operands) + " : " + list(operandTypes) + ")";
  SmallVector<Named> named = openOp(header, results);
  if (!operands.empty())
    out.line("^bb0(" + list(declarations) + "):");
  writeBody(arguments, "gpu.yield", yields);
  llvm::append_range(visible, named);
  return named;
}

/// Gives an element of one of its results, or else `carried`.
std::string WarpWriter::writeWarpOpInFlow(std::string carried) {
  for (const Named &result : writeWarpOp()) {
    auto vector = dyn_cast<VectorType>(result.type);
    if (!vector && result.type == element)
      carried = result.name;
    else if (vector && vector.getElementType() == element)
      carried = out.define(
          formatv("vector.extract {0}[{1}] : {2} from {3}", result.name,
                  list(Indices(vector.getRank(), 0)), element, vector));
    if (out.chance(30))
      out.observe(result.name, result.type);
  }
  return carried;
}

/// What it carries is uniform at first, and may not be on the next trip.
void WarpWriter::writeLoopOfWarpOps() {
  out.note("loop around a warp op");
  std::string zero = out.constant(out.builder.getIndexAttr(0));
  std::string one = out.constant(out.builder.getIndexAttr(1));
  bool differs = warps > 1 && out.chance(50);
  out.noteIf(differs, "trips that differ by warp");
  std::string end =
      differs ? writeWarpIndex(3)
              : out.argument(out.builder.getIndexAttr(out.between(2, 3)));
  std::string counter = out.freshName(), carried = out.freshName();
  std::string first = writeConstant(element);
  observed.append(
      openOp(formatv("scf.for {0} = {1} to {2} step {3} iter_args({4} = {5})",
                     counter, zero, end, one, carried, first),
             {element}));
  size_t outerValues = visible.size();
  visible.append({{counter, out.builder.getIndexType()}, {carried, element}});
  out.line(formatv("scf.yield {0} : {1}", writeWarpOpInFlow(first), element));
  visible.resize(outerValues);
  out.closeTo(0);
}

void WarpWriter::writeBranchOfWarpOps() {
  out.note("branch that differs by warp");
  std::string first = writeConstant(element);
  observed.append(openOp("scf.if " + writeWarpCondition(), {element}));
  for (bool isElse : {false, true}) {
    if (isElse)
      out.open("else");
    size_t outerValues = visible.size();
    std::string last = first;
    for (int64_t left = out.between(!isElse, 2 - isElse); left > 0; --left)
      last = writeWarpOpInFlow(last);
    out.line(formatv("scf.yield {0} : {1}", last, element));
    visible.resize(outerValues);
    out.closeTo(0);
  }
}

void WarpWriter::writeWarpOps() {
  if (out.chance(15))
    return writeLoopOfWarpOps();
  if (warps > 1 && out.chance(20))
    return writeBranchOfWarpOps();
  if (warps > 1 && out.chance(15))
    return writeDivergent([&] { writeWarpOpInFlow(""); });
  for (const Named &result : writeWarpOp())
    if (out.chance(90))
      observed.push_back(result);
}

void WarpWriter::writeStatements(int64_t most) {
  for (int64_t left = out.between(0, std::max<int64_t>(most - depth, 0));
       left > 0; --left) {
    int64_t choice = out.between(1, 100);
    if (choice <= 4) {
      out.note("op with unknown effects");
      Memory memory = pickMemory(element, shapes.front(), /*mustFit=*/false);
      out.fill(memory.name, memory.type);
    } else if (choice <= 14 && out.hasRoomForLoop()) {
      writeFor(nullptr);
    } else if (choice <= 24 && out.hasRoomForLoop()) {
      writeIf(nullptr);
    } else if (Type type = pickType(); !laneType(type).isInteger(1)) {
      writeStore(type);
    }
  }
}

/// These two give a value of type `wanted`, unless that is null.
std::string WarpWriter::writeFor(Type wanted) {
  out.note("scf.for");
  out.noteIf(out.depth() > 1, "nested loop or branch");
  Yields yields(wanted ? 1 : 0, wanted);
  if (out.chance(40))
    yields.push_back(pickType());
  std::string begin = indexBelow(2);
  std::string end = indexBelow(4);
  std::string one = out.constant(out.builder.getIndexAttr(1));
  SmallVector<Named> arguments = {
      {out.freshName(), out.builder.getIndexType()}};
  SmallVector<std::string> inits;
  for (Type type : yields) {
    arguments.push_back({out.freshName(), type});
    inits.push_back(arguments.back().name + " = " + value(type));
  }
  SmallVector<Named> results =
      openOp(formatv("scf.for {0} = {1} to {2} step {3}{4}",
                     arguments.front().name, begin, end, one,
                     inits.empty() ? "" : " iter_args(" + list(inits) + ")"),
             yields);
  writeBody(arguments, "scf.yield", yields);
  llvm::append_range(visible, results);
  return wanted ? results.front().name : "";
}

std::string WarpWriter::writeIf(Type wanted) {
  out.note("scf.if");
  out.noteIf(out.depth() > 1, "nested loop or branch");
  Yields yields(wanted ? 1 : 0, wanted);
  if (out.chance(25))
    yields.push_back(pickType());
  std::string condition = writeCast(indexBelow(2), out.builder.getI1Type());
  SmallVector<Named> results = openOp("scf.if " + condition, yields);
  writeBody({}, "scf.yield", yields);
  if (!yields.empty() || out.chance(40)) {
    out.open("else");
    writeBody({}, "scf.yield", yields);
  }
  llvm::append_range(visible, results);
  return wanted ? results.front().name : "";
}

Program WarpWriter::writeProgram() {
  Builder &types = out.builder;
  pickWorkgroup();
  Type i32 = types.getI32Type(), f32 = types.getF32Type();
  element = out.pick<Type>({i32, i32, i32, i32, f32, f32, f32,
                            types.getI8Type(), types.getI64Type(),
                            types.getIntegerType(72), types.getF16Type(),
                            types.getF64Type(), types.getIndexType()});
  if (element.isInteger(72) && warps > 1 && warpSize > 8)
    element = types.getI64Type();
  out.note(formatv("{0} elements", element));
  for (int64_t left = out.between(1, 2); left > 0; --left)
    shapes.push_back(pickShape());
  bool isDeviceFunction = out.chance(20);
  ids = {out.freshName(), out.freshName(), out.freshName()};
  if (out.chance(6))
    privateBuffer = memories.emplace_back(
        out.freshName(), MemRefType::get(shapes.front(), element));
  if (!isDeviceFunction)
    writeIds();
  visible.push_back({ids.lane, types.getIndexType()});
  visible.push_back({writeLaneValue(element), element});
  if (warps > 1)
    visible.push_back({ids.warp, types.getIndexType()});
  if (out.chance(15))
    writeWorkgroupBuffer();

  for (int64_t left = out.pick({1, 1, 2}); left > 0; --left)
    writeWarpOps();
  if (out.chance(25))
    writeOutsideAccess();
  for (const Named &result : observed)
    out.observe(result.name, result.type);
  if (isDeviceFunction)
    writeCaller();
  out.runOnThreads(warps * warpSize, kernelAttributes);
  return out.finish();
}

ArrayRef<StringLiteral> WarpWriter::requiredFeatures() {
  static constexpr StringLiteral features[] = {
      // Workgroups.
      "one warp", "several warps", "block of unknown size", "2-D block",
      "3-D block", "stated subgroup size", "subgroup that is too small",
      "warps that share a subgroup", "gpu.lane_id", "device function",
      "public function", "branch that differs by warp",
      "trips that differ by warp", "scf.while", "scf.index_switch",
      "cf.cond_br", "call by some warps", "distinct buffers",
      // Warps and vectors.
      "warp size 4", "warp size 8", "warp size 16", "warp size 32",
      "warp size 64", "rank 0", "rank 1", "rank 2", "rank 3",
      "no distributed dimension", "one distributed dimension",
      "several distributed dimensions", "one element for a lane",
      "several elements for a lane", "i8 elements", "i32 elements",
      "i64 elements", "i72 elements", "index elements", "f16 elements",
      "f32 elements", "f64 elements",
      // Ops.
      "arith.constant", "arith.select", "arith.mului_extended", "vector.step",
      "vector.create_mask", "vector.constant_mask", "vector.broadcast",
      "vector.transpose", "vector.shape_cast", "vector.extract",
      "vector.insert", "vector.extract_strided_slice",
      "vector.insert_strided_slice", "dynamic position", "vector.reduction",
      "accumulator", "reduction add", "reduction mul", "reduction minui",
      "reduction minsi", "reduction maxui", "reduction maxsi", "reduction and",
      "reduction or", "reduction xor", "reduction minnumf", "reduction maxnumf",
      "reduction minimumf", "reduction maximumf", "op with unknown effects",
      // Memory.
      "vector.transfer_read", "vector.transfer_write", "vector.load",
      "vector.store", "memref.load", "memref.store", "transfer with a mask",
      "transfer out of bounds", "permutation map", "broadcast map",
      "buffer used again", "aliased argument", "view", "workgroup buffer",
      "private buffer", "access by all lanes",
      // Flow.
      "operand of a warp op", "value used again", "scf.for", "scf.if",
      "nested loop or branch", "loop around a warp op"};
  return features;
}

} // namespace lens::differential
