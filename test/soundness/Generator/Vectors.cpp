// Accesses that move several elements. Each is placed as if it spanned just
// what its vector's type shows, which some of them do not.

#include "test/soundness/Generator/Parts.h"

using namespace mlir;

namespace lens::soundness {

int64_t lengthAlong(ArrayRef<int64_t> lengths, int64_t rank, int64_t dim) {
  int64_t position = std::ssize(lengths) - rank + dim;
  return position < 0 ? 1 : lengths[position];
}

Name zeroOf(Writer &w, Type vector) {
  return w.define(vector, formatv("arith.constant dense<0> : {0}", vector));
}

static VectorType someVectorType(Writer &w, Type element, int64_t mostRank) {
  SmallVector<int64_t> shape;
  SmallVector<bool> scalable;
  for (int64_t left = w.between(1, mostRank); left > 0; --left) {
    shape.push_back(w.pick({1, 2, 2, 4}));
    scalable.push_back(w.chance(15));
  }
  return VectorType::get(shape, element, scalable);
}

/// As in `%m[%i, %j]`.
static std::string openPlace(Writer &w, const Name &memref,
                             ArrayRef<int64_t> lengths) {
  int64_t rank = cast<MemRefType>(memref.type).getRank();
  Names indices;
  for (int64_t dim : llvm::seq(rank))
    indices.push_back(
        openIndex(w, addConstant(w, sizeOf(w, memref, dim),
                                 1 - lengthAlong(lengths, rank, dim))));
  return formatv("{0}[{1}]", memref, listNames(indices));
}

/// `load` and `store` are the names of two ops that are spelled alike.
static void writeEither(Writer &w, StringRef load, StringRef store,
                        StringRef place, Type memref, Type vector) {
  std::string rest = formatv("{0} : {1}, {2}", place, memref, vector);
  if (w.chance(50))
    w.define(vector, load + " " + rest);
  else
    w.line(formatv("{0} {1}, {2}", store, zeroOf(w, vector), rest));
}

static void writeMasked(Writer &w, const Name &memref, MemRefType type) {
  VectorType vector =
      someVectorType(w, type.getElementType(), type.getRank() + 1);
  Name mask = zeroOf(w, vector.clone(w.boolean));
  Name other = zeroOf(w, vector);
  w.define(vector, formatv("vector.maskedload {0}, {1}, {2} : {3}, {4}, {5} "
                           "into {5}",
                           openPlace(w, memref, vector.getShape()), mask, other,
                           memref.type, mask.type, other.type));
}

static void writePlain(Writer &w, const Name &memref, MemRefType type) {
  if (!type.isLastDimUnitStride())
    return writeMasked(w, memref, type);
  VectorType vector = someVectorType(w, type.getElementType(), type.getRank());
  writeEither(w, "vector.load", "vector.store",
              openPlace(w, memref, vector.getShape()), type, vector);
}

static void writeAffine(Writer &w, const Name &memref, MemRefType type) {
  if (w.depth() > 1)
    return writePlain(w, memref, type);
  VectorType vector =
      someVectorType(w, type.getElementType(), type.getRank() + 1);
  Names indices = openAffineIndices(w, memref, vector.getShape());
  writeEither(w, "affine.vector_load", "affine.vector_store",
              memref.text + "[" + listNames(indices) + "]", type, vector);
}

static void writeTransfer(Writer &w, const Name &memref, MemRefType type) {
  bool isWider = w.chance(20);
  VectorType vector = someVectorType(
      w, isWider ? w.builder.getI64Type() : type.getElementType(),
      type.getRank());
  auto dims = llvm::to_vector(llvm::seq<unsigned>(type.getRank()));
  if (!isWider)
    std::swap(dims.back(), dims[w.position(type.getRank())]);
  AffineMap map = AffineMap::getMultiDimMapWithTargets(
      type.getRank(), ArrayRef(dims).take_back(vector.getRank()),
      type.getContext());
  SmallVector<int64_t> lengths(type.getRank(), 1);
  SmallVector<bool> inBounds;
  for (auto [position, length] : llvm::enumerate(vector.getShape())) {
    lengths[map.getDimPosition(position)] = length;
    inBounds.push_back(w.chance(70));
  }
  Name padding = w.constant(type.getElementType(), 0);
  w.define(vector, formatv("vector.transfer_read {0}, {1} {{in_bounds = {2}, "
                           "permutation_map = {3}} : {4}, {5}",
                           openPlace(w, memref, lengths), padding,
                           w.builder.getBoolArrayAttr(inBounds),
                           AffineMapAttr::get(map), memref.type, Type(vector)));
}

static void writeLdMatrix(Writer &w, const Name &memref, MemRefType type) {
  Name shared = w.fresh(MemRefType(MemRefType::Builder(type).setMemorySpace(
                            w.builder.getI64IntegerAttr(3))),
                        "%m");
  w.line(formatv("{0} = memref.memory_space_cast {1} to {2}", shared,
                 listOperands(memref), shared.type));
  int64_t tiles = w.pick({1, 2, 4});
  int64_t perTile = 32 / type.getElementTypeBitWidth();
  Type vector = VectorType::get({tiles, perTile}, type.getElementType());
  w.define(vector, formatv("nvgpu.ldmatrix {0} {{numTiles = {1} : i32, "
                           "transpose = false} : {2} -> {3}",
                           openPlace(w, shared, tiles * perTile), tiles,
                           shared.type, vector));
}

void writeVectorAccess(Writer &w) {
  unsigned depth = w.depth();
  Name memref = someMemRef(w);
  w.pick({writeAffine, writeAffine, writePlain, writeMasked, writeTransfer,
          writeLdMatrix})(w, memref, cast<MemRefType>(memref.type));
  w.closeTo(depth);
}

} // namespace lens::soundness
