#include "lib/Passes/WarpDistribute/Footprint.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens::warp {

/// In a graph region, views can form a cycle.
constexpr unsigned maxViewsFollowed = 64;

bool hasOpaqueEffects(Operation *op) {
  return !isa<MemoryEffectOpInterface>(op) &&
         !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

static Value originOf(Value memref) {
  for (unsigned views = 0; memref && views < maxViewsFollowed; ++views) {
    if (auto warp = memref.getDefiningOp<gpu::WarpExecuteOnLane0Op>()) {
      memref = warp.getTerminator().getOperand(
          cast<OpResult>(memref).getResultNumber());
      continue;
    }
    auto view = memref.getDefiningOp<ViewLikeOpInterface>();
    if (!view || view.getViewDest() != memref)
      break;
    memref = view.getViewSource();
  }
  return memref;
}

void Footprint::Buffers::add(Value memref, Operation *op) {
  Value origin = originOf(memref);
  if (!origin) {
    unknown = op;
  } else if (Operation *definer = origin.getDefiningOp()) {
    if (hasEffect<MemoryEffects::Allocate>(definer, origin))
      distinct[origin] = op;
    else
      (isa<memref::GetGlobalOp>(definer) ? external : unknown) = op;
  } else {
    Block *block = origin.getParentBlock();
    unsigned number = cast<BlockArgument>(origin).getArgNumber();
    auto function =
        dyn_cast_if_present<FunctionOpInterface>(block->getParentOp());
    if (!function || !block->isEntryBlock())
      unknown = op;
    // A gpu.func's own buffers come after its arguments.
    else if (number >= function.getNumArguments() ||
             function.getArgAttr(number, "llvm.noalias"))
      distinct[origin] = op;
    else
      external = op;
  }
}

void Footprint::Buffers::add(const Buffers &other) {
  unknown = unknown ? unknown : other.unknown;
  external = external ? external : other.external;
  for (const auto &entry : other.distinct)
    distinct.insert(entry);
}

Operation *Footprint::Buffers::any() const {
  if (unknown || external)
    return unknown ? unknown : external;
  return distinct.empty() ? nullptr : distinct.begin()->second;
}

Operation *Footprint::Buffers::findOverlap(const Buffers &other) const {
  if (external && other.external)
    return external;
  if ((unknown && other.any()) || other.unknown)
    return any();
  const Buffers &fewer =
      distinct.size() < other.distinct.size() ? *this : other;
  for (Value origin : llvm::make_first_range(fewer.distinct))
    if (other.distinct.contains(origin) && distinct.contains(origin))
      return distinct.lookup(origin);
  return nullptr;
}

void Footprint::add(Operation *op) {
  op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    addOwnEffects(nested);
    return nested->hasTrait<OpTrait::HasRecursiveMemoryEffects>()
               ? WalkResult::advance()
               : WalkResult::skip();
  });
}

void Footprint::addOwnEffects(Operation *op) {
  if (hasOpaqueEffects(op))
    return addUnknownEffects(op);
  SmallVector<MemoryEffects::EffectInstance> effects;
  if (auto interface = dyn_cast<MemoryEffectOpInterface>(op))
    interface.getEffects(effects);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    if (isa<MemoryEffects::Read>(effect.getEffect()))
      reads.add(effect.getValue(), op);
    else if (!isa<MemoryEffects::Allocate>(effect.getEffect()))
      writes.add(effect.getValue(), op);
  }
}

void Footprint::addUnknownEffects(Operation *op) { writes.unknown = op; }

void Footprint::add(const Footprint &other) {
  reads.add(other.reads);
  writes.add(other.writes);
}

Operation *Footprint::findConflict(const Footprint &other) const {
  if (Operation *op = writes.findOverlap(other.reads))
    return op;
  if (Operation *op = writes.findOverlap(other.writes))
    return op;
  return reads.findOverlap(other.writes);
}

} // namespace lens::warp
