// Tells which payload op a transform op makes each new op for.

#ifndef LENS_RUN_PAYLOAD_H
#define LENS_RUN_PAYLOAD_H

#include "lib/Diff/Provenance.h"
#include "mlir/IR/Operation.h"

namespace lens {

/// The ops that a running transform op was given. It may work on several, and
/// on those around them, but gives a new op the location of the one that this
/// is made for. Ops are known by any ids that the caller likes.
class Payload {
public:
  struct Source {
    /// One of the payload ops, and that op or one inside it.
    Id payload = noId;
    Id op = noId;
    bool isCertain = true;
  };

  void add(mlir::Operation *op, function_ref<Id(mlir::Operation *)> idOf);
  /// Call it for each new op in turn.
  Source sourceOf(mlir::Location location);
  Id first() const { return firstOp; }

private:
  /// A location that several ops have gives no source.
  DenseMap<mlir::Location, Source> byLocation;
  DenseSet<Id> ops;
  Id firstOp = noId;
  /// The payload op that the last new op was made for.
  Id current = noId;
};

} // namespace lens

#endif
