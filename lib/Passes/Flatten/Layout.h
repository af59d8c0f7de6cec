// The arithmetic of strided layouts, and the flat views that come from it.

#ifndef LENS_PASSES_FLATTEN_LAYOUT_H
#define LENS_PASSES_FLATTEN_LAYOUT_H

#include "lib/Passes/MemoryAccess/IndexMath.h"

namespace lens {

/// Where a memref's elements are in their buffer.
struct Layout {
  mlir::AffineExpr offset;
  SmallVector<mlir::AffineExpr> sizes;
  SmallVector<mlir::AffineExpr> strides;

  /// How far the element at `indices` is from the one at all zeros.
  mlir::AffineExpr distanceTo(ArrayRef<mlir::AffineExpr> indices) const;
};

/// The smallest part of a buffer that holds all elements of a layout.
struct Extent {
  Extent(const Layout &layout, bool isIdentity, IndexMath &math);

  /// How far negative strides reach below the layout's offset.
  mlir::AffineExpr reachBack;
  mlir::AffineExpr size;
  /// The size of a buffer that ends with this part.
  mlir::AffineExpr bufferSize;
};

/// A `reinterpret_cast` of `source` to `type`, in no block yet. It has operands
/// only for what the type leaves dynamic.
mlir::Operation *createCast(mlir::MemRefType type, mlir::Value source,
                            const Layout &layout, mlir::Location loc,
                            IndexMath &math, IndexMath::Insert insert);

/// A 1-D view of stride 1 that covers a strided memref.
struct FlatView {
  MemRefValue flat;
  /// The original's.
  Layout layout;
  /// The index in `flat` of the original's element at all zeros.
  mlir::AffineExpr origin;
};

/// Builds the view right after the definition of `memref`, unless it is there.
/// The expressions belong to `math`.
FlatView getOrBuildFlatView(MemRefValue memref, mlir::Operation *user,
                            IndexMath &math, mlir::OpBuilder &builder);

} // namespace lens

#endif
