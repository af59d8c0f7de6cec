// Allocations, views, and questions about their sizes.

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {
namespace {

/// One dimension of a subview. A `fixedSize` stands in the op and in its type.
struct Slice {
  Name offset;
  Name size;
  int64_t fixedSize = ShapedType::kDynamic;
  int64_t step = 1;
};

} // namespace

constexpr int64_t dynamic = ShapedType::kDynamic;

static MemRefType typeOf(const Name &memref) {
  return cast<MemRefType>(memref.type);
}

MemRefType someMemRefType(Writer &w) {
  SmallVector<int64_t> shape;
  for (int64_t left = w.pick({1, 1, 1, 2, 2, 3}); left > 0; --left)
    shape.push_back(w.chance(55) ? dynamic : w.pick({1, 3, 4, 8, 10, 16}));
  return MemRefType::get(shape, w.builder.getIntegerType(w.pick({8, 32})));
}

static Name defineMemRef(Writer &w, Type type, const Twine &op, Names sizes) {
  Name memref = w.fresh(type, "%m");
  memref.sizes = std::move(sizes);
  w.line(memref.text + " = " + op);
  w.offer(memref);
  return memref;
}

static Name allocate(Writer &w, MemRefType type) {
  Names sizes, operands;
  for (int64_t size : type.getShape()) {
    if (size != dynamic) {
      sizes.push_back(w.constant(w.index, size));
      continue;
    }
    Name operand = smallValue(w, w.index);
    operands.push_back(addConstant(w, operand, w.pick({0, 1, 1, 4})));
    sizes.push_back(operands.back());
  }
  return defineMemRef(w, type,
                      formatv("memref.{0}({1}) : {2}",
                              w.pick({"alloc", "alloca"}), listNames(operands),
                              type),
                      sizes);
}

void writeAllocation(Writer &w) { allocate(w, someMemRefType(w)); }

Name someMemRef(Writer &w) {
  auto known =
      w.recall([](const Name &name) { return isa<MemRefType>(name.type); });
  return known ? *known : allocate(w, someMemRefType(w));
}

static Name askSize(Writer &w, const Name &memref, const Name &dim) {
  return w.define(
      w.index, formatv("memref.dim {0}, {1} : {2}", memref, dim, memref.type),
      /*isSmall=*/true);
}

Name sizeOf(Writer &w, const Name &memref, unsigned dim) {
  if (!memref.sizes.empty() && w.chance(60))
    return memref.sizes[dim];
  if (!typeOf(memref).isDynamicDim(dim) && w.chance(70))
    return w.constant(w.index, typeOf(memref).getDimSize(dim));
  return askSize(w, memref, w.constant(w.index, dim));
}

/// Opens a loop over tiles, whose last one may be cut to fit.
static Slice openTiles(Writer &w, const Name &extent) {
  int64_t tile = w.pick({1, 2, 4, 4});
  Name offset = openLoop(w, w.constant(w.index, 0), extent, tile);
  if (w.chance(30))
    return {offset, w.constant(w.index, tile), tile};
  if (w.chance(40)) {
    Name rest = binary(w, "subi", extent, offset);
    return {offset, binary(w, "minsi", rest, w.constant(w.index, tile))};
  }
  return {offset,
          w.define(w.index,
                   formatv("affine.min affine_map<(d0, d1) -> ({0}, d1 - d0 + "
                           "{1})>({2}, {3})",
                           tile, someOffByOne(w), offset, extent))};
}

static Slice someSlice(Writer &w, const Name &extent) {
  switch (w.between(0, 5)) {
  case 0:
  case 1:
    if (w.depth() < 4)
      return openTiles(w, extent);
    [[fallthrough]];
  case 2: {
    Name offset = binary(w, "minsi", smallValue(w, w.index), extent);
    Name rest = binary(w, "subi", extent, offset);
    return {offset, addConstant(w, rest, someOffByOne(w))};
  }
  case 3: {
    Name half = binary(w, w.pick({"divui", "ceildivsi"}), extent,
                       w.constant(w.index, 2));
    return {w.constant(w.index, w.between(0, 1)), half, dynamic, 2};
  }
  case 4: {
    Slice slice{smallValue(w, w.index), smallValue(w, w.index)};
    Name end = binary(w, "addi", slice.offset, slice.size);
    Name limit = addConstant(w, extent, someOffByOne(w));
    w.open("scf.if " + compare(w, "sle", end, limit).text);
    return slice;
  }
  default:
    return {w.constant(w.index, 0), w.constant(w.index, 1), 1};
  }
}

void writeSubview(Writer &w) {
  unsigned depth = w.depth();
  Name source = someMemRef(w);
  Names offsets, sizes, spelledSizes;
  SmallVector<int64_t> shape, steps;
  for (int64_t dim : llvm::seq(typeOf(source).getRank())) {
    Slice slice = someSlice(w, sizeOf(w, source, dim));
    offsets.push_back(slice.offset);
    sizes.push_back(slice.size);
    spelledSizes.push_back(slice.fixedSize == dynamic
                               ? slice.size
                               : Name{std::to_string(slice.fixedSize)});
    shape.push_back(slice.fixedSize);
    steps.push_back(slice.step);
  }
  SmallVector<int64_t> kept = shape;
  if (auto *unit = llvm::find(kept, 1);
      kept.size() > 1 && llvm::count(kept, 1) == 1 && w.chance(70)) {
    sizes.erase(sizes.begin() + (unit - kept.begin()));
    kept.erase(unit);
  }
  MemRefType type = memref::SubViewOp::inferRankReducedResultType(
      kept, typeOf(source), SmallVector<int64_t>(shape.size(), dynamic), shape,
      steps);
  defineMemRef(w, type,
               formatv("memref.subview {0}[{1}] [{2}] [{3}] : {4} to {5}",
                       source, listNames(offsets), listNames(spelledSizes),
                       llvm::make_range(steps.begin(), steps.end()),
                       source.type, type),
               sizes);
  if (w.depth() > depth && w.depth() < 4)
    w.pick({writeAccess, writeShapeQuery})(w);
  w.closeTo(depth);
}

static Name castTo(Writer &w, const Name &source, Type type) {
  return defineMemRef(
      w, type,
      formatv("memref.cast {0} : {1} to {2}", source, source.type, type),
      source.sizes);
}

static void writeForgetfulCast(Writer &w) {
  Name source = someMemRef(w);
  MemRefType type = typeOf(source);
  if (w.chance(40)) {
    source =
        castTo(w, source, UnrankedMemRefType::get(type.getElementType(), 0));
    w.define(w.index, "memref.rank " + listOperands(source));
  }
  SmallVector<int64_t> shape(type.getRank(), dynamic);
  castTo(w, source, MemRefType(MemRefType::Builder(type).setShape(shape)));
}

static void writeCollapse(Writer &w) {
  auto known = w.recall([](const Name &name) {
    auto type = dyn_cast<MemRefType>(name.type);
    return type && type.getRank() > 1 && type.getLayout().isIdentity();
  });
  if (!known)
    known =
        allocate(w, MemRefType::get({dynamic, w.pick<int64_t>({dynamic, 4})},
                                    w.builder.getI8Type()));
  SmallVector<ReassociationIndices> groups{{0, 1}};
  if (typeOf(*known).getRank() == 3)
    groups.push_back({2});
  MemRefType type =
      memref::CollapseShapeOp::computeCollapsedType(typeOf(*known), groups);
  defineMemRef(w, type,
               formatv("memref.collapse_shape {0} [[0, 1]{1}] : {2} into {3}",
                       *known, groups.size() > 1 ? ", [2]" : "", known->type,
                       type),
               {});
}

/// Views a flat buffer as rows.
static void writeExpansion(Writer &w) {
  int64_t width = w.pick({2, 4, 8});
  Names sizes{smallValue(w, w.index), w.constant(w.index, width)};
  Name length = binary(w, "muli", sizes[0], sizes[1]);
  Type element = w.builder.getI8Type();
  Type flatType = MemRefType::get({dynamic}, element);
  Name flat = defineMemRef(w, flatType,
                           formatv("memref.alloc({0}) : {1}", length, flatType),
                           {length});
  Type type = MemRefType::get({dynamic, width}, element);
  const char *op = w.pick({"memref.expand_shape {0} [[0, 1]] output_shape "
                           "[{1}, {2}] : {3} into {4}",
                           "memref.reinterpret_cast {0} to offset: [0], sizes: "
                           "[{1}, {2}], strides: [{2}, 1] : {3} to {4}"});
  defineMemRef(w, type, formatv(op, flat, sizes[0], width, flatType, type),
               sizes);
}

static void writeChoice(Writer &w) {
  Name first = someMemRef(w);
  if (!typeOf(first).getLayout().isIdentity())
    return;
  Name second = allocate(w, typeOf(first));
  select(w, someCondition(w), first, second);
}

/// A loop that replaces a buffer with a longer one.
static void writeGrowingBuffer(Writer &w) {
  auto type = MemRefType::get({dynamic}, w.builder.getI8Type());
  Name first = allocate(w, type);
  Names span{w.constant(w.index, 0), smallValue(w, w.index),
             positiveValue(w, w.index)};
  Name variable = w.fresh(w.index, "%i");
  Name carried = w.fresh(type, "%m");
  Names result = w.results(Type(type));
  w.open(formatv("{0}scf.for {1} = {2} to {3} step {4} iter_args({5} = {6}){7}",
                 assign(result), variable, span[0], span[1], span[2], carried,
                 first, arrow(result)));
  Name size = sizeOf(w, carried, 0);
  size = addConstant(w, size, w.between(0, 2));
  w.line("scf.yield " +
         listOperands(w.define(
             type, formatv("memref.alloc({0}) : {1}", size, Type(type)))));
  w.close(result);
}

void writeReshape(Writer &w) {
  w.pick({writeForgetfulCast, writeCollapse, writeCollapse, writeExpansion,
          writeExpansion, writeChoice, writeGrowingBuffer})(w);
}

static void writeMetadataQuery(Writer &w, const Name &memref) {
  SmallVector<Type> types(2 + 2 * typeOf(memref).getRank(), w.index);
  types.front() = MemRefType::get({}, typeOf(memref).getElementType());
  Names results = w.results(types);
  w.line(formatv("{0}memref.extract_strided_metadata {1} -> {2}",
                 assign(results), listOperands(memref), listTypes(results)));
  w.offer(ArrayRef(results).drop_front());
}

void writeShapeQuery(Writer &w) {
  Name memref = someMemRef(w);
  int64_t rank = typeOf(memref).getRank();
  if (w.chance(20))
    return writeMetadataQuery(w, memref);
  if (w.chance(75)) {
    Name size = askSize(w, memref, w.constant(w.index, w.between(0, rank - 1)));
    addConstant(w, size, w.pick({0, 1, 4}));
    return;
  }
  Name dim = someValue(w, w.index);
  askSize(w, memref, binary(w, "remui", dim, w.constant(w.index, rank)));
}

} // namespace lens::soundness
