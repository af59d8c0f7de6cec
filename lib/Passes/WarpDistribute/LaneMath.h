#ifndef LENS_PASSES_WARPDISTRIBUTE_LANEMATH_H
#define LENS_PASSES_WARPDISTRIBUTE_LANEMATH_H

#include "lib/Passes/WarpDistribute/LaneLayout.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace lens::warp {

using WarpOp = mlir::gpu::WarpExecuteOnLane0Op;

/// A `shape_cast`, unless the vector has that shape.
mlir::Value reshape(mlir::OpBuilder &builder, mlir::Location loc,
                    mlir::Value vector, ArrayRef<int64_t> shape);

/// Builds the index arithmetic by which a lane finds its share. What depends on
/// the lane alone is built once, before the warp op. The rest goes where the
/// builder is.
class LaneMath {
public:
  LaneMath(mlir::OpBuilder &builder, WarpOp warp)
      : builder(builder), warp(warp) {}

  mlir::Value constant(int64_t value);
  /// Which piece of the dimension this lane holds, and where that starts.
  mlir::Value piece(const LaneLayout::Dim &dim);
  mlir::Value offset(const LaneLayout::Dim &dim);

  mlir::Value add(mlir::Location loc, mlir::Value lhs, mlir::Value rhs);
  mlir::Value multiply(mlir::Location loc, mlir::Value lhs, int64_t rhs);
  mlir::Value quotient(mlir::Location loc, mlir::Value lhs, int64_t rhs);
  mlir::Value remainder(mlir::Location loc, mlir::Value lhs, int64_t rhs);

  /// Cuts a share of `from` down to one of `to`, which splits more dimensions.
  mlir::Value narrow(mlir::Location loc, mlir::Value share,
                     const LaneLayout &from, const LaneLayout &to);

private:
  /// `factor * (lane / laneStride % pieces)`.
  using Formula = std::tuple<int64_t, int64_t, int64_t>;
  mlir::Value evaluate(Formula formula);

  mlir::OpBuilder &builder;
  WarpOp warp;
  DenseMap<int64_t, mlir::Value> constants;
  DenseMap<Formula, mlir::Value> formulas;
};

} // namespace lens::warp

#endif
