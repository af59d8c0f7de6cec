#include "test/differential/Generator/Generator.h"
#include "test/differential/Generator/View.h"

using namespace mlir;

namespace lens::differential {

static Type pickElement(Writer &out) {
  Builder &types = out.builder;
  Type i32 = types.getI32Type(), f32 = types.getF32Type();
  Type f16 = types.getF16Type();
  Type element = out.pick<Type>(
      {i32, i32, i32, f32, f32, f32, f16, f16, types.getI8Type(),
       types.getI64Type(), types.getIntegerType(4), types.getF64Type(),
       types.getIndexType(), ComplexType::get(f32), VectorType::get({2}, i32),
       VectorType::get({2, 3}, f32)});
  out.noteIf(isa<IntegerType>(element), "integer elements");
  out.noteIf(isa<FloatType>(element), "float elements");
  out.noteIf(isa<IndexType>(element), "index elements");
  out.noteIf(isa<ComplexType>(element), "complex elements");
  out.noteIf(isa<VectorType>(element), "vector elements");
  return element;
}

/// One buffer, and all that is done with it.
static void writeBufferAndAccesses(Writer &out) {
  Type element = pickElement(out);
  bool isShared = (element.isF16() || element.isF32()) && out.chance(40);
  SmallVector<View> chain =
      writeViews(out, writeBuffer(out, element, isShared));
  auto pickView = [&]() -> const View & {
    return out.chance(75) ? chain.back()
                          : chain[out.between(0, chain.size() - 1)];
  };
  for (int64_t left = out.between(2, 5); left > 0; --left)
    writeAccess(out, pickView());
  if (out.chance(30)) {
    out.note("view that escapes");
    const View &view = pickView();
    out.observe(view.name, view.type);
  }
  out.closeTo(0);
}

Program generateAccesses(MLIRContext &context, uint64_t seed) {
  Writer out(context, seed);
  for (int64_t left = out.between(1, 3); left > 0; --left)
    writeBufferAndAccesses(out);
  return out.finish();
}

ArrayRef<StringLiteral> featuresOfAccesses() {
  static constexpr StringLiteral features[] = {
      // Elements.
      "integer elements", "float elements", "index elements",
      "complex elements", "vector elements",
      // Buffers.
      "rank 1", "rank 2", "rank 3", "rank 4", "size 0", "size 1",
      "static layout", "dynamic size", "dynamic stride", "dynamic offset",
      "identity layout", "layout as an affine map", "permuted strides",
      "padded strides", "overlapping strides", "negative strides",
      "inner stride above 1", "function argument", "block argument",
      "reinterpret_cast", "alloc", "alloca", "alloc with a layout",
      "alloca with a layout",
      // Views.
      "chain of 1", "chain of 2", "chain of 3", "subview", "stepped subview",
      "reversing subview", "rank-reducing subview", "ambiguous unit dimension",
      "expand_shape", "collapse_shape", "view of rank 0", "view that escapes",
      // Ops.
      "memref.load", "memref.store", "memref.atomic_rmw",
      "memref.generic_atomic_rmw", "memref.prefetch", "affine.load",
      "affine.store", "vector.load", "vector.store", "vector.maskedload",
      "vector.maskedstore", "vector.expandload", "vector.compressstore",
      "vector.gather", "vector.scatter", "vector.transfer_read",
      "vector.transfer_write", "gpu.subgroup_mma_load_matrix",
      "gpu.subgroup_mma_store_matrix", "nvgpu.ldmatrix",
      "nvgpu.device_async_copy",
      // How they access.
      "scf.for", "affine.for", "affine access in affine.for",
      "affine access in scf.for", "access that never runs", "0-D vector",
      "n-D vector", "masked lanes out of range", "transfer with a mask",
      "vector.mask", "vector.mask with a passthru", "transfer out of bounds",
      "permutation map", "broadcast map", "attribute to keep"};
  return features;
}

} // namespace lens::differential
