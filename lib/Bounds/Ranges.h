#ifndef LENS_BOUNDS_RANGES_H
#define LENS_BOUNDS_RANGES_H

#include "lib/Bounds/Facts.h"
#include "mlir/Analysis/DataFlowFramework.h"

namespace lens {

/// Constant limits: the tighter of those from upstream's integer range analysis
/// and from its ValueBounds. Nothing is assumed about a function's callers.
class Ranges {
public:
  Bound ofScalar(mlir::Value value);
  Bound ofSize(mlir::Value shaped, int64_t dim);

private:
  Bound fromDataflow(mlir::Value value);

  /// By function. Null where the analysis failed.
  DenseMap<mlir::Operation *, std::unique_ptr<mlir::DataFlowSolver>> solvers;
  DenseMap<mlir::Value, Bound> known;
};

} // namespace lens

#endif
