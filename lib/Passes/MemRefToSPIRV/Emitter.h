#ifndef LENS_PASSES_MEMREFTOSPIRV_EMITTER_H
#define LENS_PASSES_MEMREFTOSPIRV_EMITTER_H

#include "lib/Passes/MemRefToSPIRV/Storage.h"

namespace lens::storage {

/// Writes SPIR-V expressions. A number stands for a constant of the type of the
/// operand before it.
struct Emitter {
  mlir::OpBuilder &builder;
  mlir::Location loc;

  template <typename Op, typename... Arguments>
  Op create(Arguments &&...arguments) const {
    return Op::create(builder, loc, std::forward<Arguments>(arguments)...);
  }
  template <typename Op>
  mlir::Value apply(mlir::Value lhs, mlir::Value rhs) const {
    return create<Op>(lhs, rhs);
  }
  template <typename Op>
  mlir::Value apply(mlir::Value lhs, int64_t rhs) const {
    return apply<Op>(lhs, constant(lhs.getType(), rhs));
  }

  mlir::Value constant(mlir::Type integer, int64_t value) const;
  mlir::Value select(mlir::Value condition, mlir::Value ifTrue,
                     mlir::Value ifFalse) const;
  mlir::Value bitcast(mlir::Value value, mlir::Type type) const;
  /// Truncates an integer, or extends it with zeros.
  mlir::Value resize(mlir::Value integer, mlir::Type type) const;
  /// Clears all but the lowest `count` bits, or fills them with the sign.
  mlir::Value zeroExtend(mlir::Value word, unsigned count) const;
  mlir::Value signExtend(mlir::Value word, unsigned count) const;

  /// A value, from the lowest bits of a word. The others do not matter.
  mlir::Value decode(mlir::Value word, const Scalar &scalar) const;
  /// A word whose other bits are zero.
  mlir::Value encode(mlir::Value value, const Scalar &scalar) const;

  /// A scalar is its only lane.
  SmallVector<mlir::Value> split(mlir::Value value) const;
  mlir::Value join(ArrayRef<mlir::Value> lanes, mlir::Type type) const;
};

} // namespace lens::storage

#endif
