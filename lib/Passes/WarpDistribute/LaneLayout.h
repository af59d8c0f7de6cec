#ifndef LENS_PASSES_WARPDISTRIBUTE_LANELAYOUT_H
#define LENS_PASSES_WARPDISTRIBUTE_LANELAYOUT_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/BuiltinTypes.h"

namespace lens::warp {

/// Which elements of a value each lane holds. That is always one block, its
/// share. Several lanes may hold the same one. A scalar has no dimensions.
struct LaneLayout {
  /// Lane `l` holds piece `l / laneStride % pieces` of the dimension.
  struct Dim {
    int64_t size = 1;
    int64_t pieces = 1;
    int64_t laneStride = 1;

    bool isSplit() const { return pieces > 1; }
    int64_t share() const { return size / pieces; }
    int64_t offsetFor(int64_t lane) const {
      return lane / laneStride % pieces * share();
    }
    bool operator==(const Dim &) const = default;
  };

  SmallVector<Dim, 3> dims;

  /// Every lane holds all of it.
  static LaneLayout whole(mlir::Type type);
  /// Lanes are numbered row-major over the pieces, as a warp op has them.
  static LaneLayout rowMajor(ArrayRef<int64_t> shape, ArrayRef<int64_t> pieces);
  /// What a warp op means by that pair of types.
  static LaneLayout between(mlir::Type whole, mlir::Type share);

  /// How many different shares there are.
  int64_t shareCount() const;
  bool isWhole() const { return shareCount() == 1; }
  /// Whether a warp op's result or operand can have this layout.
  bool suitsWarpOp(int64_t warpSize) const;
  SmallVector<int64_t> shareShape() const;
  mlir::Type shareOf(mlir::Type whole) const;

  /// The layout that gives each lane the same elements after a `shape_cast`, if
  /// they are still one block.
  std::optional<LaneLayout> reshapedTo(ArrayRef<int64_t> shape) const;
  /// The layout of an operand whose dimensions line up with the last of these.
  /// One of another size is not split.
  LaneLayout alignedWith(mlir::Type operand) const;

  bool operator==(const LaneLayout &) const = default;
};

/// How many pieces to cut each dimension into, so that each lane gets one. It
/// favours a single dimension, and the inner ones. Empty if there is no way.
SmallVector<int64_t> cutForLanes(ArrayRef<int64_t> shape, int64_t warpSize);

} // namespace lens::warp

#endif
