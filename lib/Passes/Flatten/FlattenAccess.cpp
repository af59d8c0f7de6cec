#include "lib/Passes/Flatten/FlattenAccess.h"
#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/Flatten/Layout.h"
#include "lib/Passes/Rewriting.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace lens {

/// Fails unless the access covers one run of adjacent elements, in order.
static Error checkContiguous(const Access &access, const AccessPlace &place) {
  OperationName name = access.op()->getName();
  SmallVector<int64_t> strides =
      place.memref.getType().getStridesAndOffset().first;
  int64_t covered = 1;
  for (const DimReach &reach : llvm::reverse(place.reaches)) {
    if (reach.isClipped)
      return because("{0} may pass the end of dimension {1}, where a flat "
                     "memref goes on. If it "
                     "never does, mark it in_bounds",
                     name, reach.dim);
    if (!reach.takesSteps())
      continue;
    int64_t stride = strides[reach.dim];
    if (ShapedType::isDynamic(stride))
      return because("the stride of dimension {0} is dynamic, so what {1} "
                     "covers may not be "
                     "contiguous",
                     reach.dim, name);
    if (covered == 1 && stride != 1)
      return because("the elements along dimension {0} are {1} apart, but on a "
                     "flat memref {2} "
                     "would take adjacent ones",
                     reach.dim, stride, name);
    if (stride != covered)
      return because("the rows that {0} covers start {1} elements apart, and "
                     "so do not follow "
                     "one another",
                     name, stride);
    covered =
        ShapedType::isDynamic(reach.size) ? reach.size : covered * reach.size;
  }
  return Error::success();
}

/// Whether the op has more vector dimensions than a flat memref allows.
static bool needsFlatVectors(const Access &access, const AccessPlace &place) {
  return place.reaches.size() > 1 &&
         isa_and_present<vector::VectorDialect>(access.op()->getDialect());
}

static Error checkVectorsCanBeFlat(Operation *op) {
  auto isScalable = [](Type type) {
    return isa<VectorType>(type) && cast<VectorType>(type).isScalable();
  };
  if (llvm::any_of(op->getOperandTypes(), isScalable) ||
      llvm::any_of(op->getResultTypes(), isScalable))
    return because(
        "a scalable vector with several dimensions has no flat form");
  // The bits of a vector are packed, but each row of a memref starts at a byte.
  Type element = Access::of(op).front().memref().getType().getElementType();
  if (isPackedInVectors(element))
    return because("a vector packs its elements of {0}, so its rows are not "
                   "laid out as one long row is",
                   element);
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  if (!transfer)
    return Error::success();
  if (isa_and_present<vector::MaskOp>(op->getParentOp()))
    return because(
        "its vector.mask has several dimensions. Run lower-vector-mask first");
  if (isa<VectorType>(transfer.getShapedType().getElementType()) ||
      transfer.hasBroadcastDim() ||
      !llvm::is_sorted(transfer.getPermutationMap().getResults(),
                       [](AffineExpr a, AffineExpr b) {
                         return cast<AffineDimExpr>(a).getPosition() <
                                cast<AffineDimExpr>(b).getPosition();
                       }))
    return because("{0} also broadcasts, transposes or nests its vector",
                   op->getName());
  return Error::success();
}

/// Replaces `op` by the same op on 1-D vectors, which is valid once it has been
/// moved to a flat memref.
static Operation *flattenVectors(Operation *op, RewriterBase &rewriter) {
  rewriter.setInsertionPoint(op);
  auto flatten = [](VectorType type) {
    return VectorType::get(type.getNumElements(), type.getElementType());
  };
  Operation *flat = op->clone();
  for (OpOperand &operand : flat->getOpOperands())
    if (auto type = dyn_cast<VectorType>(operand.get().getType()))
      operand.set(vector::ShapeCastOp::create(rewriter, op->getLoc(),
                                              flatten(type), operand.get()));
  for (OpResult result : flat->getResults())
    result.setType(flatten(cast<VectorType>(result.getType())));
  llvm::TypeSwitch<Operation *>(flat)
      .Case<vector::TransferReadOp, vector::TransferWriteOp>(
          [&](auto transfer) {
            transfer.setPermutationMap(
                transfer.getPermutationMap().getMinorSubMap(1));
            transfer.setInBoundsAttr(rewriter.getBoolArrayAttr(true));
          });
  rewriter.insert(flat);

  SmallVector<Value> results;
  for (auto [type, result] :
       llvm::zip_equal(op->getResultTypes(), flat->getResults()))
    results.push_back(
        vector::ShapeCastOp::create(rewriter, op->getLoc(), type, result));
  rewriter.replaceOp(op, results);
  return flat;
}

/// Tries the move on a placeholder, since the flat view is not built yet.
static Error checkMoveToFlat(const Access &access, AccessPlace flat) {
  MemRefType type = access.memref().getType();
  MemRefType flatType =
      MemRefType::Builder(type)
          .setShape(ShapedType::kDynamic)
          .setLayout(type.getLayout().isIdentity()
                         ? MemRefLayoutAttrInterface()
                         : StridedLayoutAttr::get(type.getContext(),
                                                  ShapedType::kDynamic, 1));
  Block placeholders;
  flat.memref = cast<MemRefValue>(
      placeholders.addArgument(flatType, access.op()->getLoc()));
  return access.checkMoveTo(flat);
}

Expected<bool> FlattenAccess::rewrite(const Access &access,
                                      PatternRewriter &rewriter) const {
  MemRefValue memref = access.memref();
  if (memref.getType().getRank() <= 1)
    return false;
  if (!memref.getType().isStrided())
    return because("the layout of its memref is not strided");

  IndexMath math(access.op());
  AccessPlace place = access.place(math);
  AccessPlace flat{nullptr, {math.constant(0)}, {}};
  // The check below asks only whether the scale is 1.
  if (access.hasOffsets())
    flat.offsetScale =
        math.constant(memref.getType().getStridesAndOffset().first.back());
  else if (Error error = checkContiguous(access, place))
    return error;
  if (!place.reaches.empty())
    flat.reaches.emplace_back();
  bool reshapes = needsFlatVectors(access, place);
  if (Error error = reshapes ? checkVectorsCanBeFlat(access.op())
                             : checkMoveToFlat(access, flat))
    return error;

  // The view is recognised again only if its symbols are numbered first.
  math = IndexMath(access.op());
  FlatView view = getOrBuildFlatView(memref, access.op(), math, rewriter);
  flat.memref = view.flat;
  flat.indices = {view.layout.distanceTo(access.place(math).indices) +
                  view.origin};
  if (access.hasOffsets())
    flat.offsetScale = view.layout.strides.back();
  if (reshapes)
    Access::of(flattenVectors(access.op(), rewriter))
        .front()
        .moveTo(flat, math, rewriter);
  else
    access.moveTo(flat, math, rewriter);
  return true;
}

} // namespace lens
