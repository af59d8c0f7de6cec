#include "lib/Run/Payload.h"
#include "mlir/IR/OpDefinition.h"

using namespace mlir;

namespace lens {

void Payload::add(Operation *op, function_ref<Id(Operation *)> idOf) {
  Id id = idOf(op);
  if (!ops.insert(id).second)
    return;
  if (firstOp == noId)
    firstOp = id;
  // What is made inside a function is seldom made for the function.
  if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
    return;
  current = ops.size() == 1 ? id : noId;
  op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
    if (isa<UnknownLoc>(inner->getLoc()) ||
        (inner != op && inner->getLoc() == op->getLoc()))
      return;
    Source source{id, idOf(inner)};
    if (Source &known =
            byLocation.try_emplace(inner->getLoc(), source).first->second;
        known.op != source.op)
      known = {};
  });
}

Payload::Source Payload::sourceOf(Location location) {
  // The ops in the implicit region of a `linalg.matmul` have no location.
  if (isa<UnknownLoc>(location))
    return {current, current, ops.size() == 1};
  Source source = byLocation.lookup(location);
  if (source.payload != noId)
    current = source.payload;
  return source;
}

} // namespace lens
