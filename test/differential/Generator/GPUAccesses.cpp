// The accesses of the gpu and nvgpu dialects.

#include "mlir/AsmParser/AsmParser.h"
#include "test/differential/Generator/Accesses.h"

using namespace mlir;

namespace lens::differential {

static bool suitsGPU(const View &view) {
  return view.element().isF16() || view.element().isF32();
}

static int64_t rowLength(const View &view) {
  return view.sizes.empty() ? 1 : view.sizes.back();
}

bool writeMatrix(Writer &out, const View &view, bool isWrite) {
  if (!suitsGPU(view) || !view.hasUnitInnerStride())
    return false;
  int64_t columns = pickExtent(out, rowLength(view));
  Starts starts = startsFor(view, columns);
  // The rows may follow any outer dimension, since the op names their distance.
  int64_t rows = 1, distance = columns;
  if (view.rank() > 1) {
    int64_t dim =
        out.chance(70) ? view.rank() - 2 : out.between(0, view.rank() - 2);
    if (view.strides[dim] > 0) {
      rows = pickExtent(out, view.sizes[dim]);
      distance = view.strides[dim];
      starts[dim].last -= rows - 1;
    }
  }
  bool transposes = out.chance(25);
  if (transposes)
    std::swap(rows, columns);
  Type matrix = parseType(formatv("!gpu.mma_matrix<{0}x{1}x{2}, \"COp\">", rows,
                                  columns, view.element())
                              .str(),
                          out.builder.getContext());
  std::string place = formatv("{0} {{leadDimension = {1} : index{2}}",
                              subscript(out, view, starts), distance,
                              transposes ? ", transpose" : "");
  if (!isWrite)
    return finish(out, "gpu.subgroup_mma_load_matrix",
                  formatv("{0} : {1} -> {2}", place, view.type, matrix),
                  matrix);
  std::string value =
      out.define(formatv("gpu.subgroup_mma_constant_matrix {0} : {1}",
                         out.freshValue(view.element()), matrix));
  return finish(
      out, "gpu.subgroup_mma_store_matrix",
      formatv("{0}, {1} : {2}, {3}", value, place, matrix, view.type));
}

static bool writeLdMatrix(Writer &out, const View &view) {
  int64_t tiles = out.pick({1, 2, 4});
  int64_t perTile = view.element().isF16() ? 2 : 1;
  if (!view.type.getMemorySpace() || tiles * perTile > rowLength(view))
    return false;
  auto type = VectorType::get({tiles, perTile}, view.element());
  return finish(
      out, "nvgpu.ldmatrix",
      formatv("{0} {{numTiles = {1} : i32, transpose = false} : {2} -> {3}",
              subscript(out, view, startsFor(view, tiles * perTile)), tiles,
              view.type, type),
      type);
}

/// The only writer that may emit something, a target buffer, and then fail.
static bool writeAsyncCopy(Writer &out, const View &source) {
  if (!source.hasUnitInnerStride())
    return false;
  View target =
      writeViews(out, writeBuffer(out, source.element(), /*isShared=*/true))
          .back();
  int64_t bytes = out.pick({4, 8, 16});
  int64_t count = bytes * 8 / source.element().getIntOrFloatBitWidth();
  while (count > std::min(rowLength(source), rowLength(target)) && bytes > 4) {
    count /= 2;
    bytes /= 2;
  }
  if (!target.hasUnitInnerStride() || (target.rank() == 0 && count > 1))
    return false;
  std::string from = subscript(out, source, startsFor(source, count));
  std::string to = subscript(out, target, startsFor(target, count));
  std::string limit = out.chance(30) ? ", " + out.index({0, count}) : "";
  out.note("nvgpu.device_async_copy");
  out.define(formatv("nvgpu.device_async_copy {0}, {1}, {2}{3} : {4} to {5}",
                     from, to, count, limit, source.type, target.type));
  return true;
}

bool writeNVGPU(Writer &out, const View &view, bool isWrite) {
  if (!suitsGPU(view) || view.rank() == 0)
    return false;
  return isWrite ? writeAsyncCopy(out, view) : writeLdMatrix(out, view);
}

} // namespace lens::differential
