#ifndef LENS_BOUNDS_SUMS_H
#define LENS_BOUNDS_SUMS_H

#include "lib/Document/ParsedSlice.h"

namespace lens {

struct Formula;

/// Says what values equal, as sums such as `%i + 2 * %r - 1` over the earliest
/// scalars that they come from.
class Sums {
public:
  /// `values` must be in textual order, and outlive this.
  explicit Sums(ArrayRef<NamedValue> values);

  /// These give nothing for a constant, or for what equals only itself.
  std::optional<std::string> ofScalar(mlir::Value value) const;
  std::optional<std::string> ofSize(mlir::Value shaped, int64_t dim) const;

private:
  struct Sum {
    int64_t constant = 0;
    /// From a position in `values` to a factor that is not 0.
    std::map<unsigned, int64_t> terms;
  };
  using MaybeSum = std::optional<Sum>;

  /// `a + factor * b`, unless that overflows or is too long to read.
  static MaybeSum addMultiple(MaybeSum a, int64_t factor, const MaybeSum &b);
  static MaybeSum multiply(const MaybeSum &a, const MaybeSum &b);

  MaybeSum derive(mlir::Value value) const;
  MaybeSum deriveSize(mlir::Value shaped, int64_t dim) const;
  MaybeSum evaluate(mlir::AffineExpr expression, const Formula &formula) const;
  MaybeSum lookUp(mlir::Value value) const;
  std::optional<std::string> print(const MaybeSum &sum) const;

  ArrayRef<NamedValue> values;
  DenseMap<mlir::Value, unsigned> positions;
  DenseMap<mlir::Value, Sum> derived;
};

} // namespace lens

#endif
