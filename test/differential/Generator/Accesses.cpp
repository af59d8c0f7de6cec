// The accesses of the memref, affine and vector dialects.

#include "test/differential/Generator/Accesses.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace lens::differential {

Starts startsFor(const View &view, ArrayRef<int64_t> shape) {
  Starts starts;
  for (int64_t size : view.sizes)
    starts.push_back({0, size - 1});
  for (auto [range, extent] :
       llvm::zip(llvm::reverse(starts), llvm::reverse(shape)))
    range.last -= extent - 1;
  return starts;
}

/// Where some dimension has no start, the access goes into dead code.
static void guard(Writer &out, Starts &starts) {
  if (llvm::any_of(starts, std::mem_fn(&Range::isEmpty)))
    out.openDeadRegion();
  for (Range &range : starts)
    range.last = std::max(range.first, range.last);
}

std::string subscript(Writer &out, const View &view, Starts starts) {
  guard(out, starts);
  SmallVector<std::string> indices;
  for (Range range : starts)
    indices.push_back(out.index(range));
  return view.name + "[" + llvm::join(indices, ", ") + "]";
}

int64_t pickExtent(Writer &out, int64_t size) {
  if (size < 2 || out.chance(15))
    return 1;
  return out.between(2, std::min<int64_t>(size, 5));
}

static Numbers pickShape(Writer &out, const View &view, int64_t leastRank) {
  int64_t rank = std::clamp<int64_t>(out.pick({0, 1, 1, 1, 1, 1, 2, 2, 2, 3}),
                                     leastRank, view.rank());
  Numbers shape;
  for (int64_t size : ArrayRef(view.sizes).take_back(rank))
    shape.push_back(pickExtent(out, size));
  return shape;
}

static VectorType vectorOf(Writer &out, ArrayRef<int64_t> shape, Type element) {
  out.noteIf(shape.empty(), "0-D vector");
  out.noteIf(shape.size() > 1, "n-D vector");
  return VectorType::get(shape, element);
}

static std::string writeMask(Writer &out, VectorType type,
                             ArrayRef<bool> bits) {
  auto value = DenseElementsAttr::get(type, bits);
  return out.chance(80) ? out.argument(value) : out.constant(value);
}

static SmallVector<bool> pickBits(Writer &out, VectorType type) {
  SmallVector<bool> bits(type.getNumElements());
  for (bool &bit : bits)
    bit = out.chance(70);
  return bits;
}

static StringRef pickAttributes(Writer &out) {
  if (out.chance(75))
    return "";
  out.note("attribute to keep");
  return out.pick({" {nontemporal = true}", " {lens.keep}"});
}

bool finish(Writer &out, StringRef op, const Twine &rest, Type result) {
  out.note(op);
  if (result)
    out.observe(out.define(op + " " + rest), result);
  else
    out.line(op + " " + rest);
  return true;
}

/// Writes a load or a store, whose syntax differs only in the stored value.
static bool finishPlain(Writer &out, StringRef dialect, bool isWrite,
                        const Twine &rest, Type value) {
  if (isWrite)
    return finish(out, (dialect + ".store").str(),
                  out.freshValue(value) + ", " + rest);
  return finish(out, (dialect + ".load").str(), rest, value);
}

static bool writeScalar(Writer &out, const View &view, bool isWrite) {
  std::string place = subscript(out, view, startsFor(view));
  return finishPlain(
      out, "memref", isWrite,
      formatv("{0}{1} : {2}", place, pickAttributes(out), view.type),
      view.element());
}

static std::string affineIndex(Writer &out, Range range) {
  auto symbol = [&](int64_t value) {
    return "symbol(" + out.argument(out.builder.getIndexAttr(value)) + ")";
  };
  if (out.chance(20))
    return std::to_string(out.between(0, range.last));
  if (!out.hasRoomForLoop() || out.chance(40))
    return symbol(out.between(0, range.last));
  out.note("affine access in affine.for");
  int64_t shift = out.between(0, range.last);
  auto variable = [&](int64_t last) {
    return out.openLoop({0, last}, /*isAffine=*/true);
  };
  switch (out.between(0, 3)) {
  case 0:
    return formatv("{0} * 2 + {1}", variable((range.last - shift) / 2), shift);
  case 1:
    return formatv("({0} + {1}) mod {2}", variable(9), shift, range.last + 1);
  case 2:
    return variable(3 * range.last + 2) + " floordiv 3";
  default:
    std::string minuend = symbol(shift);
    return minuend + " - " + variable(shift);
  }
}

static bool writeAffine(Writer &out, const View &view, bool isWrite) {
  if (out.hasRoomForLoop() && out.chance(20)) {
    out.note("affine access in scf.for");
    out.openLoop({0, 2}, /*isAffine=*/false);
  }
  Starts starts = startsFor(view);
  guard(out, starts);
  SmallVector<std::string> indices;
  for (Range range : starts)
    indices.push_back(affineIndex(out, range));
  return finishPlain(out, "affine", isWrite,
                     formatv("{0}[{1}] : {2}", view.name,
                             llvm::join(indices, ", "), view.type),
                     view.element());
}

static bool writePrefetch(Writer &out, const View &view, bool isWrite) {
  if (out.chance(50))
    return false;
  return finish(out, "memref.prefetch",
                formatv("{0}, {1}, locality<2>, data : {2}",
                        subscript(out, view, startsFor(view)),
                        isWrite ? "write" : "read", view.type));
}

static bool writeAtomic(Writer &out, const View &view, bool isGeneric) {
  Type element = view.element();
  if (!element.isIntOrFloat())
    return false;
  bool isFloat = isa<FloatType>(element);
  std::string place = subscript(out, view, startsFor(view));
  std::string value = out.freshValue(element);
  if (isGeneric)
    return finish(out, "memref.generic_atomic_rmw",
                  formatv("{0} : {1} {{ ^bb0(%old: {2}): "
                          "%new = arith.{3} %old, {4} : {2} "
                          "memref.atomic_yield %new : {2} }",
                          place, view.type, element, isFloat ? "subf" : "subi",
                          value),
                  element);
  StringRef kind =
      isFloat ? out.pick({"assign", "addf", "minimumf", "maxnumf"})
              : out.pick({"assign", "addi", "muli", "xori", "mins", "maxu"});
  return finish(out, "memref.atomic_rmw",
                formatv("{0} {1}, {2} : ({3}, {4}) -> {3}", kind, value, place,
                        element, view.type),
                element);
}

static bool writeVector(Writer &out, const View &view, bool isWrite) {
  if (isa<ComplexType>(view.element()))
    return false;
  auto type = dyn_cast<VectorType>(view.element());
  Numbers shape = type ? Numbers() : pickShape(out, view, /*leastRank=*/0);
  int64_t lanes =
      type ? type.getNumElements() : ShapedType::getNumElements(shape);
  if ((lanes > 1 && !view.hasUnitInnerStride()) ||
      (type && type.getRank() > view.rank()))
    return false;
  if (!type)
    type = vectorOf(out, shape, view.element());
  std::string place = subscript(out, view, startsFor(view, shape));
  return finishPlain(
      out, "vector", isWrite,
      formatv("{0}{1} : {2}, {3}", place, pickAttributes(out), view.type, type),
      type);
}

/// Writes one of the four ops that take a mask and a vector.
static bool finishMasked(Writer &out, StringRef op, bool isWrite,
                         const View &view, const Starts &starts,
                         VectorType type, ArrayRef<bool> bits) {
  VectorType maskType = type.clone(out.builder.getI1Type());
  std::string place = subscript(out, view, starts);
  std::string mask = writeMask(out, maskType, bits);
  std::string rest = formatv("{0}, {1}, {2} : {3}, {4}, {5}", place, mask,
                             out.freshValue(type), view.type, maskType, type);
  if (isWrite)
    return finish(out, op, rest);
  return finish(out, op, formatv("{0} into {1}", rest, type), type);
}

static bool writeMasked(Writer &out, const View &view, bool isWrite) {
  if (!view.element().isIntOrIndexOrFloat() || view.rank() == 0)
    return false;
  Numbers shape = pickShape(out, view, /*leastRank=*/1);
  VectorType type = vectorOf(out, shape, view.element());
  SmallVector<bool> bits = pickBits(out, type);
  Starts starts = startsFor(view, shape);
  int64_t lanesPerStep = 1;
  for (int64_t dim = view.rank() - 1; dim >= 0; --dim) {
    int64_t extent = shape.empty() ? 1 : shape.pop_back_val();
    if (starts[dim].isEmpty() || out.chance(extent > 1 ? 30 : 3)) {
      int64_t size = view.sizes[dim];
      int64_t start = out.pick<int64_t>({-1, size - 1, size - 1, size});
      starts[dim] = {start, start};
      for (auto [lane, bit] : llvm::enumerate(bits)) {
        int64_t index = start + int64_t(lane) / lanesPerStep % extent;
        bool isOutside = index < 0 || index >= size;
        out.noteIf(isOutside, "masked lanes out of range");
        bit &= !isOutside;
      }
    }
    lanesPerStep *= extent;
  }
  return finishMasked(out, isWrite ? "vector.maskedstore" : "vector.maskedload",
                      isWrite, view, starts, type, bits);
}

static bool writePacked(Writer &out, const View &view, bool isWrite) {
  if (!view.element().isIntOrIndexOrFloat() || view.rank() == 0)
    return false;
  VectorType type = vectorOf(out, out.between(1, 6), view.element());
  SmallVector<bool> bits = pickBits(out, type);
  int64_t taken = 0;
  for (bool &bit : bits) {
    bit &= taken < view.sizes.back();
    taken += bit;
  }
  return finishMasked(out,
                      isWrite ? "vector.compressstore" : "vector.expandload",
                      isWrite, view, startsFor(view, taken), type, bits);
}

/// The lanes that are on take distinct elements of one row, from any start.
static bool writeGather(Writer &out, const View &view, bool isWrite) {
  if (!view.element().isIntOrIndexOrFloat() || view.rank() == 0)
    return false;
  Numbers shape = {out.between(1, 4)};
  if (out.chance(20))
    shape.push_back(2);
  VectorType type = vectorOf(out, shape, view.element());
  int64_t size = view.sizes.back(), start = out.between(-1, size);
  Starts starts = startsFor(view);
  starts.back() = {start, start};

  VectorType offsetsType = type.clone(
      out.pick<Type>({out.builder.getIndexType(), out.builder.getI32Type(),
                      out.builder.getIntegerType(size < 100 ? 8 : 16)}));
  SmallVector<bool> bits = pickBits(out, type);
  Numbers targets = out.permutation(size);
  SmallVector<Attribute> offsets;
  for (bool &bit : bits) {
    bit &= !targets.empty();
    offsets.push_back(out.builder.getIntegerAttr(
        offsetsType.getElementType(),
        bit ? targets.pop_back_val() - start : out.between(-99, 99)));
  }

  VectorType maskType = type.clone(out.builder.getI1Type());
  std::string place = subscript(out, view, starts);
  std::string mask = writeMask(out, maskType, bits);
  std::string from = out.argument(DenseElementsAttr::get(offsetsType, offsets));
  std::string rest =
      formatv("{0} [{1}], {2}, {3} : {4}, {5}, {6}, {7}", place, from, mask,
              out.freshValue(type), view.type, offsetsType, maskType, type);
  if (isWrite)
    return finish(out, "vector.scatter", rest);
  return finish(out, "vector.gather", formatv("{0} into {1}", rest, type),
                type);
}

namespace {

struct TransferPlan {
  AffineMap map;
  Numbers shape;
  SmallVector<bool> inBounds;
  Starts starts;
};

} // namespace

static TransferPlan planTransfer(Writer &out, const View &view, bool isWrite) {
  int64_t rank =
      std::min<int64_t>(out.pick({0, 1, 1, 1, 1, 1, 2, 2, 2, 3}), view.rank());
  Numbers dims = out.chance(35) ? out.permutation(view.rank())
                                : llvm::to_vector<4>(llvm::seq(view.rank()));
  int percentInBounds = out.pick({100, 100, 50, 0});
  TransferPlan plan{.starts = startsFor(view)};
  SmallVector<AffineExpr> results;
  for (int64_t dim : ArrayRef(dims).take_back(rank)) {
    int64_t size = view.sizes[dim];
    bool staysInside = size > 0 && out.chance(percentInBounds);
    int64_t extent = staysInside ? pickExtent(out, size) : out.between(1, 4);
    plan.starts[dim] = {0, staysInside ? size - extent : size + 1};
    out.noteIf(extent > size, "transfer out of bounds");
    results.push_back(out.builder.getAffineDimExpr(dim));
    plan.shape.push_back(extent);
    plan.inBounds.push_back(staysInside && out.chance(90));
  }
  MLIRContext *context = out.builder.getContext();
  out.noteIf(
      !AffineMap::get(view.rank(), 0, results, context).isMinorIdentity(),
      "permutation map");
  if (!isWrite && out.chance(20)) {
    out.note("broadcast map");
    int64_t axis = out.between(0, rank);
    results.insert(results.begin() + axis,
                   out.builder.getAffineConstantExpr(0));
    plan.shape.insert(plan.shape.begin() + axis, out.between(1, 3));
    plan.inBounds.insert(plan.inBounds.begin() + axis, true);
  }
  plan.map = AffineMap::get(view.rank(), 0, results, context);
  return plan;
}

static bool writeTransfer(Writer &out, const View &view, bool isWrite) {
  Type element = view.element();
  if (isa<ComplexType>(element))
    return false;
  TransferPlan plan = planTransfer(out, view, isWrite);
  bool canBeMasked = !plan.map.isConstant();
  if (auto vector = dyn_cast<VectorType>(element)) {
    llvm::append_range(plan.shape, vector.getShape());
    canBeMasked = false;
  }
  VectorType type = vectorOf(out, plan.shape, getElementTypeOrSelf(element));
  std::string operands = subscript(out, view, plan.starts);
  operands = isWrite ? out.freshValue(type) + ", " + operands
                     : operands + ", " + out.freshValue(element);

  VectorType maskType;
  std::string mask;
  if (canBeMasked && out.chance(45)) {
    maskType = vector::inferTransferOpMaskType(type, plan.map);
    mask = writeMask(out, maskType, pickBits(out, maskType));
  }
  bool hasRegion = maskType && out.chance(50);
  if (maskType && !hasRegion) {
    out.note("transfer with a mask");
    operands += ", " + mask;
  }
  std::string types = isWrite ? formatv("{0}, {1}", type, view.type).str()
                              : formatv("{0}, {1}", view.type, type).str();
  StringRef op = isWrite ? "vector.transfer_write" : "vector.transfer_read";
  std::string rest = formatv(
      "{0} {{in_bounds = {1}, permutation_map = affine_map<{2}>} : {3}",
      operands, out.builder.getBoolArrayAttr(plan.inBounds), plan.map, types);
  Type result = isWrite ? Type() : type;
  if (!hasRegion)
    return finish(out, op, rest, result);

  out.note(op);
  if (!isWrite && out.chance(30)) {
    out.note("vector.mask with a passthru");
    mask += ", " + out.freshValue(type);
  }
  std::string region =
      formatv("{0} {{ {1} {2} } : {3}", mask, op, rest, maskType);
  if (!isWrite)
    region += formatv(" -> {0}", type);
  return finish(out, "vector.mask", region, result);
}

void writeAccess(Writer &out, const View &view) {
  unsigned depth = out.depth();
  for (bool isDone = false; !isDone; out.closeTo(depth)) {
    auto write =
        out.pick({writeScalar, writeAffine, writePrefetch, writeAtomic,
                  writeVector, writeVector, writeMasked, writePacked,
                  writeGather, writeTransfer, writeTransfer, writeMatrix,
                  writeMatrix, writeNVGPU, writeNVGPU, writeNVGPU});
    isDone = write(out, view, out.chance(50));
  }
}

} // namespace lens::differential
