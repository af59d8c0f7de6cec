// Buffers, and the accesses to them from inside and outside the warp regions.

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "test/differential/Warp/WarpWriter.h"

using namespace mlir;

namespace lens::differential {

MemRefType WarpWriter::forAllWarps(MemRefType own) const {
  if (warps == 1)
    return own;
  return MemRefType::get(warps * own.getNumElements(), own.getElementType(),
                         AffineMap(), own.getMemorySpace());
}

/// Warps keep to their own parts, so that no two of them race.
WarpWriter::Memory WarpWriter::writeWarpsPart(Memory memory) {
  if (!memory.isForAllWarps || warps == 1)
    return memory;
  MemRefType own = memory.type;
  std::string count =
      out.constant(out.builder.getIndexAttr(own.getNumElements()));
  std::string offset =
      out.define(formatv("arith.muli {0}, {1} : index", ids.warp, count));
  Indices strides = rowMajorStrides(own.getShape());
  memory.type = MemRefType::get(
      own.getShape(), own.getElementType(),
      out.builder.getAttr<StridedLayoutAttr>(ShapedType::kDynamic, strides),
      own.getMemorySpace());
  memory.name = out.define(
      formatv("memref.reinterpret_cast {0} to offset: [{1}], sizes: {2}, "
              "strides: {3} : {4} to {5}",
              memory.name, offset, printIndices(own.getShape()),
              printIndices(strides), forAllWarps(own), memory.type));
  return memory;
}

void WarpWriter::writeWorkgroupBuffer() {
  out.note("workgroup buffer");
  auto type = MemRefType::get(
      shapes.front(), element, AffineMap(),
      out.builder.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup));
  memories.push_back(
      {.name = out.define(formatv("memref.alloc() : {0}", forAllWarps(type))),
       .type = type,
       .original = memories.size(),
       .isForAllWarps = true});
  Memory own = writeWarpsPart(memories.back());
  openOp(formatv("gpu.warp_execute_on_lane_0({0})[{1}]", ids.lane, warpSize),
         {});
  out.fill(own.name, own.type);
  out.closeTo(0);
}

void WarpWriter::writePrivateBuffer(const Memory &memory) {
  out.note("private buffer");
  auto vector = VectorType::get(memory.type.getShape(), element);
  out.line(formatv("{0} = memref.alloca() : {1}", memory.name, memory.type));
  SmallVector<std::string> zeros(vector.getRank(),
                                 out.constant(out.builder.getIndexAttr(0)));
  out.line(formatv("vector.transfer_write {0}, {1}[{2}] : {3}, {4}",
                   writeLaneValue(vector), memory.name, llvm::join(zeros, ", "),
                   vector, memory.type));
}

/// One of the same rank as `extents`. It is at least as large, if it must fit.
WarpWriter::Memory
WarpWriter::pickMemory(Type element, ArrayRef<int64_t> extents, bool mustFit) {
  auto candidates = llvm::filter_to_vector(memories, [&](const Memory &memory) {
    ArrayRef<int64_t> sizes = memory.type.getShape();
    return memory.type.getElementType() == element &&
           sizes.size() == extents.size() &&
           (!mustFit ||
            std::ranges::equal(sizes, extents, std::greater_equal()));
  });
  if (candidates.empty() || out.chance(20)) {
    Indices sizes(extents);
    for (int64_t &size : sizes)
      size += out.between(0, 2);
    auto type = MemRefType::get(sizes, element);
    memories.push_back({.name = out.bufferArgument(forAllWarps(type)),
                        .type = type,
                        .original = memories.size(),
                        .isForAllWarps = true});
    return writeWarpsPart(memories.back());
  }
  out.note("buffer used again");
  Memory memory = candidates[out.between(0, candidates.size() - 1)];
  MemRefType type =
      memory.isForAllWarps ? forAllWarps(memory.type) : memory.type;
  std::string cast = formatv("memref.cast {0} : {1} to {1}", memory.name, type);
  if (StringRef(memory.name).starts_with("%a") && !hasDistinctBuffers &&
      out.chance(15)) {
    out.note("aliased argument");
    memory.name = out.argument(cast, type);
  } else if (out.chance(10)) {
    out.note("view");
    memory.name = out.define(cast);
  }
  return writeWarpsPart(memory);
}

std::string WarpWriter::writePlace(const Memory &memory,
                                   ArrayRef<int64_t> extents) {
  SmallVector<std::string> indices;
  for (auto [size, extent] : llvm::zip(memory.type.getShape(), extents))
    indices.push_back(indexBelow(std::max<int64_t>(size - extent, 0) + 1));
  return memory.name + "[" + llvm::join(indices, ", ") + "]";
}

WarpWriter::Transfer WarpWriter::writeTransfer(VectorType type, bool isRead) {
  // For each dimension of the vector, that of the memref, or -1.
  int64_t leading = out.chance(20);
  Indices along = llvm::to_vector<4>(llvm::seq(type.getRank()));
  if (out.chance(25))
    along = out.permutation(type.getRank());
  out.noteIf(!llvm::is_sorted(along), "permutation map");
  Indices extents(leading + type.getRank(), 1);
  SmallVector<AffineExpr> results;
  for (auto [dim, size] : llvm::zip(along, type.getShape())) {
    dim = isRead && out.chance(10) ? -1 : dim + leading;
    out.noteIf(dim < 0, "broadcast map");
    results.push_back(dim < 0 ? out.builder.getAffineConstantExpr(0)
                              : out.builder.getAffineDimExpr(dim));
    if (dim >= 0)
      extents[dim] = size;
  }

  Memory memory =
      pickMemory(type.getElementType(), extents, /*mustFit=*/out.chance(60));
  Transfer transfer{.place = writePlace(memory, extents), .type = memory.type};
  SmallVector<bool> inBounds;
  for (int64_t dim : along) {
    bool fits = dim < 0 || extents[dim] <= memory.type.getDimSize(dim);
    out.noteIf(!fits, "transfer out of bounds");
    inBounds.push_back(dim < 0 || (fits && out.chance(70)));
  }
  transfer.attributes = formatv(
      "{{in_bounds = {0}, permutation_map = affine_map<{1}>}",
      out.builder.getBoolArrayAttr(inBounds),
      AffineMap::get(extents.size(), 0, results, out.builder.getContext()));

  Indices maskShape;
  for (auto [dim, extent] : llvm::enumerate(extents))
    if (llvm::is_contained(along, int64_t(dim)))
      maskShape.push_back(extent);
  if (!maskShape.empty() && out.chance(25)) {
    out.note("transfer with a mask");
    transfer.mask =
        ", " + value(VectorType::get(maskShape, out.builder.getI1Type()));
  }
  return transfer;
}

static Indices extentsOf(Type type, int64_t rankOfScalar) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? Indices(vector.getShape()) : Indices(rankOfScalar, 1);
}

std::string WarpWriter::writeRead(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (vector && out.chance(75)) {
    Transfer transfer = writeTransfer(vector, /*isRead=*/true);
    return define("vector.transfer_read",
                  formatv("{0}, {1}{2} {3} : {4}, {5}", transfer.place,
                          writeConstant(vector.getElementType()), transfer.mask,
                          transfer.attributes, transfer.type, type));
  }
  Indices extents = extentsOf(type, shapes.front().size());
  Memory memory = pickMemory(laneType(type), extents, /*mustFit=*/true);
  std::string access =
      formatv("{0} : {1}", writePlace(memory, extents), memory.type);
  return vector ? define("vector.load", formatv("{0}, {1}", access, type))
                : define("memref.load", access);
}

void WarpWriter::writeStore(Type type) {
  std::string stored = value(type);
  auto vector = dyn_cast<VectorType>(type);
  if (vector && out.chance(75)) {
    out.note("vector.transfer_write");
    Transfer transfer = writeTransfer(vector, /*isRead=*/false);
    return out.line(formatv("vector.transfer_write {0}, {1}{2} {3} : {4}, {5}",
                            stored, transfer.place, transfer.mask,
                            transfer.attributes, type, transfer.type));
  }
  Indices extents = extentsOf(type, shapes.front().size());
  Memory memory = pickMemory(laneType(type), extents, /*mustFit=*/true);
  StringRef op = vector ? "vector.store" : "memref.store";
  out.note(op);
  out.line(formatv("{0} {1}, {2} : {3}{4}", op, stored,
                   writePlace(memory, extents), memory.type,
                   vector ? formatv(", {0}", type).str() : ""));
}

/// Each lane reads or writes an element of its own. To keep the program free of
/// races, that happens once to a buffer.
void WarpWriter::writeOutsideAccess() {
  Memory memory = pickMemory(element, shapes.front(), /*mustFit=*/true);
  if (std::exchange(memories[memory.original].isTouchedOutside, true))
    return;
  out.note("access by all lanes");
  // The last lane takes the first element, which is seldom its share.
  std::string last = out.constant(out.builder.getIndexAttr(warpSize - 1));
  std::string number =
      out.define(formatv("arith.subi {0}, {1} : index", last, ids.lane));
  std::string indices = out.freshName();
  ArrayRef<int64_t> sizes = memory.type.getShape();
  out.line(formatv(
      "{0}:{1} = affine.delinearize_index {2} into ({3}) : {4}", indices,
      sizes.size(), number, llvm::make_range(sizes.begin(), sizes.end()),
      llvm::join(SmallVector<StringRef>(sizes.size(), "index"), ", ")));
  auto names = llvm::map_to_vector(llvm::seq(sizes.size()), [&](size_t dim) {
    return formatv("{0}#{1}", indices, dim).str();
  });
  std::string place = formatv("{0}[{1}] : {2}", memory.name,
                              llvm::join(names, ", "), memory.type);
  if (out.depth() == 0 && out.chance(50))
    observed.push_back({out.define("memref.load " + place), element});
  else
    out.line("memref.store " + writeLaneValue(element) + ", " + place);
}

} // namespace lens::differential
