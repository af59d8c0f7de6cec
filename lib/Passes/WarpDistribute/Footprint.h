#ifndef LENS_PASSES_WARPDISTRIBUTE_FOOTPRINT_H
#define LENS_PASSES_WARPDISTRIBUTE_FOOTPRINT_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/MapVector.h"

namespace lens::warp {

/// The buffers that some ops may read and write. Those that come from outside
/// the function may all be one, unless they are marked `llvm.noalias`.
class Footprint {
public:
  Footprint() = default;
  explicit Footprint(mlir::Operation *op) { add(op); }

  /// With the ops that it holds.
  void add(mlir::Operation *op);
  /// Without them.
  void addOwnEffects(mlir::Operation *op);
  void addUnknownEffects(mlir::Operation *op);
  void add(const Footprint &other);

  bool isEmpty() const { return !reads.any() && !writes.any(); }
  /// One of these ops that cannot be reordered with those of `other`, or null.
  mlir::Operation *findConflict(const Footprint &other) const;

private:
  /// Each comes with an op that touches it.
  struct Buffers {
    mlir::Operation *unknown = nullptr;
    mlir::Operation *external = nullptr;
    llvm::SmallMapVector<mlir::Value, mlir::Operation *, 2> distinct;

    void add(mlir::Value memref, mlir::Operation *op);
    void add(const Buffers &other);
    mlir::Operation *any() const;
    mlir::Operation *findOverlap(const Buffers &other) const;
  };

  Buffers reads;
  Buffers writes;
};

/// Whether the memory effects of `op` are unknown.
bool hasOpaqueEffects(mlir::Operation *op);

} // namespace lens::warp

#endif
