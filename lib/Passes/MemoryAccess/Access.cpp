#include "lib/Passes/MemoryAccess/Access.h"
#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemoryAccess/Interfaces.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace lens {

OpOperand &memrefOperandOf(Operation *op) {
  return op->getOpOperand(
      isa<vector::TransferWriteOp, affine::AffineWriteOpInterface>(op) ? 1 : 0);
}

std::pair<AffineMap, ValueRange> indexMapOf(Operation *op) {
  AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
  return {map, op->getOperands().take_back(map.getNumInputs())};
}

/// In a gather and a scatter alike, the indices follow the memref, and a vector
/// of offsets follows those.
static OpOperand &offsetsOf(Operation *op) {
  return op->getOpOperand(
      1 + cast<MemRefType>(op->getOperand(0).getType()).getRank());
}

static MutableOperandRange startOfGather(Operation *op) {
  return {op, 1, offsetsOf(op).getOperandNumber() - 1};
}

SmallVector<Access, 2> Access::of(Operation *op) {
  SmallVector<Access, 2> accesses;
  if (isa<vector::TransferReadOp, vector::TransferWriteOp>(op))
    accesses.push_back({op, Kind::Transfer});
  else if (isa<vector::GatherOp, vector::ScatterOp>(op))
    accesses.push_back({op, Kind::Gather});
  else if (isa<affine::AffineLoadOp, affine::AffineStoreOp>(op))
    accesses.push_back({op, Kind::Affine});
  else if (isa<IndexedAccessOpInterface>(op))
    accesses.push_back({op, Kind::Indexed});
  else if (isa<IndexedMemCopyOpInterface>(op))
    accesses.append({{op, Kind::CopySource}, {op, Kind::CopyTarget}});
  llvm::erase_if(accesses,
                 [](const Access &access) { return !access.memref(); });
  return accesses;
}

MemRefValue Access::memref() const {
  switch (kind) {
  case Kind::Indexed:
    return cast<IndexedAccessOpInterface>(operation).getAccessedMemref();
  case Kind::CopySource:
    return cast<IndexedMemCopyOpInterface>(operation).getSrc();
  case Kind::CopyTarget:
    return cast<IndexedMemCopyOpInterface>(operation).getDst();
  case Kind::Transfer:
  case Kind::Gather:
  case Kind::Affine:
    return dyn_cast<MemRefValue>(memrefOperandOf(operation).get());
  }
  llvm_unreachable("unknown kind of access");
}

bool Access::startsInBounds() const {
  if (kind == Kind::Indexed)
    return cast<IndexedAccessOpInterface>(operation).hasInboundsIndices();
  // A copy of no elements, or a transfer with no lane on, may start anywhere.
  return kind == Kind::Affine;
}

static void addTrailingReaches(ArrayRef<int64_t> shape, AccessPlace &place) {
  unsigned rank = place.indices.size();
  shape = shape.take_back(rank);
  for (auto [position, size] : llvm::enumerate(shape))
    place.reaches.push_back(
        {static_cast<unsigned>(rank - shape.size() + position), size});
}

SmallVector<DimReach, 2> reachesOf(VectorTransferOpInterface transfer) {
  SmallVector<int64_t> lengths = lengthsOf(transfer.getVectorType());
  SmallVector<DimReach, 2> reaches;
  for (auto [position, result] :
       llvm::enumerate(transfer.getPermutationMap().getResults()))
    if (auto dim = dyn_cast<AffineDimExpr>(result))
      reaches.push_back({dim.getPosition(), lengths[position],
                         !transfer.isDimInBounds(position)});
  return reaches;
}

static void addTransferReaches(VectorTransferOpInterface transfer,
                               AccessPlace &place) {
  for (DimReach reach : reachesOf(transfer)) {
    std::optional<int64_t> start =
        IndexMath::constantOf(place.indices[reach.dim]);
    int64_t limit = place.memref.getType().getDimSize(reach.dim);
    bool fits = start && *start >= 0 && ShapedType::isStatic(reach.size) &&
                ShapedType::isStatic(limit) && *start <= limit - reach.size;
    reach.isClipped &= !fits;
    place.reaches.push_back(reach);
  }
}

AccessPlace Access::place(IndexMath &math) const {
  AccessPlace place{memref(), {}, {}};
  if (kind == Kind::Indexed) {
    auto access = cast<IndexedAccessOpInterface>(operation);
    place.indices = math.of(access.getIndices());
    addTrailingReaches(access.getAccessedShape(), place);
  } else if (kind == Kind::Transfer) {
    auto transfer = cast<VectorTransferOpInterface>(operation);
    place.indices = math.of(transfer.getIndices());
    addTransferReaches(transfer, place);
  } else if (kind == Kind::Gather) {
    place.indices = math.of(OperandRange(startOfGather(operation)));
    addTrailingReaches(ShapedType::kDynamic, place);
    place.offsetScale = math.constant(1);
  } else if (kind == Kind::Affine) {
    auto [map, inputs] = indexMapOf(operation);
    SmallVector<AffineExpr> operands = math.of(inputs);
    for (AffineExpr index : map.getResults())
      place.indices.push_back(index.replaceDimsAndSymbols(
          ArrayRef(operands).take_front(map.getNumDims()),
          ArrayRef(operands).drop_front(map.getNumDims())));
  } else {
    auto copy = cast<IndexedMemCopyOpInterface>(operation);
    place.indices = math.of(kind == Kind::CopySource ? copy.getSrcIndices()
                                                     : copy.getDstIndices());
    addTrailingReaches(ShapedType::kDynamic, place);
  }
  return place;
}

static void updateTransfer(VectorTransferOpInterface transfer,
                           const AccessPlace &place, ValueRange indices,
                           RewriterBase &rewriter) {
  SmallVector<AffineExpr> results(transfer.getPermutationMap().getResults());
  const DimReach *reach = place.reaches.begin();
  for (AffineExpr &result : results)
    if (isa<AffineDimExpr>(result))
      result = rewriter.getAffineDimExpr(reach++->dim);
  AffineMap map =
      AffineMap::get(indices.size(), 0, results, rewriter.getContext());

  rewriter.modifyOpInPlace(transfer, [&] {
    memrefOperandOf(transfer).set(place.memref);
    llvm::TypeSwitch<Operation *>(transfer)
        .Case<vector::TransferReadOp, vector::TransferWriteOp>([&](auto op) {
          op.getIndicesMutable().assign(indices);
          op.setPermutationMap(map);
        });
  });
}

static bool scalesOffsets(const AccessPlace &place) {
  return place.offsetScale && IndexMath::constantOf(place.offsetScale) != 1;
}

/// The products are indices, since they may not fit the offsets' own type.
static void scaleOffsets(Operation *op, Value scale, RewriterBase &rewriter) {
  Location loc = op->getLoc();
  Value offsets = offsetsOf(op).get();
  VectorType type =
      cast<VectorType>(offsets.getType()).clone(rewriter.getIndexType());
  if (offsets.getType() != type)
    offsets = arith::IndexCastOp::create(rewriter, loc, type, offsets);
  Value scales = vector::BroadcastOp::create(rewriter, loc, type, scale);
  offsets = arith::MulIOp::create(rewriter, loc, offsets, scales);
  rewriter.modifyOpInPlace(op, [&] { offsetsOf(op).set(offsets); });
}

/// Indices that break the affine dialect's rules need the `memref` op instead.
static void replaceAffineOp(Operation *op, Value memref, ValueRange indices,
                            RewriterBase &rewriter) {
  Operation *plain = nullptr;
  if (auto store = dyn_cast<affine::AffineStoreOp>(op))
    plain = memref::StoreOp::create(rewriter, op->getLoc(), store.getValue(),
                                    memref, indices);
  else
    plain = memref::LoadOp::create(rewriter, op->getLoc(), memref, indices);
  plain->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, plain);
}

void Access::update(Operation *op, const AccessPlace &place, ValueRange indices,
                    RewriterBase &rewriter) const {
  rewriter.setInsertionPoint(op);
  if (kind == Kind::Transfer)
    return updateTransfer(cast<VectorTransferOpInterface>(op), place, indices,
                          rewriter);
  if (kind == Kind::Gather)
    return rewriter.modifyOpInPlace(op, [&] {
      startOfGather(op).assign(indices);
      memrefOperandOf(op).set(place.memref);
    });
  if (kind == Kind::Affine)
    return replaceAffineOp(op, place.memref, indices, rewriter);
  if (kind == Kind::Indexed) {
    if (auto results =
            cast<IndexedAccessOpInterface>(op).updateMemrefAndIndices(
                rewriter, place.memref, indices))
      rewriter.replaceOp(op, *results);
    return;
  }
  auto copy = cast<IndexedMemCopyOpInterface>(op);
  if (kind == Kind::CopySource)
    copy.setMemrefsAndIndices(rewriter, place.memref, indices, copy.getDst(),
                              copy.getDstIndices());
  else
    copy.setMemrefsAndIndices(rewriter, copy.getSrc(), copy.getSrcIndices(),
                              place.memref, indices);
}

Error Access::checkMoveTo(const AccessPlace &place) const {
  if (kind == Kind::Affine)
    return Error::success();
  if (scalesOffsets(place) &&
      !getElementTypeOrSelf(offsetsOf(operation).get()).isSignlessIntOrIndex())
    return because("its offsets would have to be multiplied; give them a "
                   "signless type");
  return verifyTrialRewrite(operation, [&](RewriterBase &rewriter) {
    Value zero =
        arith::ConstantIndexOp::create(rewriter, operation->getLoc(), 0);
    update(rewriter.clone(*operation), place,
           SmallVector<Value>(place.indices.size(), zero), rewriter);
  });
}

void Access::moveTo(const AccessPlace &place, IndexMath &math,
                    RewriterBase &rewriter) const {
  setInsertionPointFor(operation, rewriter);
  if (kind == Kind::Affine) {
    if (auto affineIndices = math.buildAffineIndices(place.indices, rewriter)) {
      auto &[map, operands] = *affineIndices;
      unsigned position = memrefOperandOf(operation).getOperandNumber();
      operands.insert(operands.begin(), place.memref);
      rewriter.modifyOpInPlace(operation, [&] {
        operation->setOperands(position, operation->getNumOperands() - position,
                               operands);
        operation->setAttr("map", AffineMapAttr::get(map));
      });
      return;
    }
  }
  if (scalesOffsets(place))
    scaleOffsets(operation, math.build(place.offsetScale, rewriter), rewriter);
  SmallVector<Value> indices =
      llvm::map_to_vector(place.indices, [&](AffineExpr index) {
        return math.build(index, rewriter);
      });
  update(operation, place, indices, rewriter);
}

LogicalResult AccessPattern::matchAndRewrite(Operation *op,
                                             PatternRewriter &rewriter) const {
  SmallVector<Access, 2> accesses = Access::of(op);
  if (accesses.empty())
    return rewriter.notifyMatchFailure(op,
                                       "it does not work on a ranked memref");
  bool hasChanged = false;
  for (const Access &access : accesses) {
    Expected<bool> result = rewrite(access, rewriter);
    if (result)
      hasChanged |= *result;
    else
      (void)decline(op, result.takeError(), rewriter);
  }
  return success(hasChanged);
}

std::array<TypeID, 2> AccessPattern::interfaces() {
  return {IndexedAccessOpInterface::getInterfaceID(),
          IndexedMemCopyOpInterface::getInterfaceID()};
}

void setInsertionPointFor(Operation *op, OpBuilder &builder) {
  builder.setInsertionPoint(isa_and_present<vector::MaskOp>(op->getParentOp())
                                ? op->getParentOp()
                                : op);
}

} // namespace lens
