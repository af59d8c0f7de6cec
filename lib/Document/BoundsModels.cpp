#include "lib/Document/BoundsModels.h"
#include "lib/Passes/MemoryAccess/Subviews.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;

namespace lens {

using Constraints = ValueBoundsConstraintSet;

/// A size of `shaped`, or of what it was cast from if it has lost its rank.
/// Null if there is none.
static AffineExpr sizeOf(Value shaped, int64_t dim, Constraints &constraints) {
  while (!cast<ShapedType>(shaped.getType()).hasRank()) {
    Operation *producer = shaped.getDefiningOp();
    if (!isa_and_present<memref::CastOp, memref::MemorySpaceCastOp>(producer))
      return nullptr;
    shaped = producer->getOperand(0);
  }
  return dim < cast<ShapedType>(shaped.getType()).getRank()
             ? constraints.getExpr(shaped, dim)
             : nullptr;
}

// Each overload gives a dynamic size of an op's result, or null.

template <typename Op>
  requires llvm::is_one_of<Op, memref::AllocOp, memref::AllocaOp,
                           gpu::AllocOp>::value
static AffineExpr resultSize(Op op, OpResult result, int64_t dim,
                             Constraints &constraints) {
  return constraints.getExpr(
      op.getDynamicSizes()[cast<MemRefType>(result.getType())
                               .getDynamicDimIndex(dim)]);
}

template <typename Op>
  requires llvm::is_one_of<Op, memref::CastOp, memref::MemorySpaceCastOp,
                           memref::AssumeAlignmentOp, memref::DistinctObjectsOp,
                           bufferization::ToBufferOp,
                           bufferization::ToTensorOp>::value
static AffineExpr resultSize(Op op, OpResult result, int64_t dim,
                             Constraints &constraints) {
  Value source = op->getOperand(result.getResultNumber());
  return isa<ShapedType>(source.getType()) ? sizeOf(source, dim, constraints)
                                           : nullptr;
}

static AffineExpr resultSize(memref::ExpandShapeOp op, OpResult, int64_t dim,
                             Constraints &constraints) {
  return constraints.getExpr(op.getMixedOutputShape()[dim]);
}

static AffineExpr resultSize(memref::CollapseShapeOp op, OpResult, int64_t dim,
                             Constraints &constraints) {
  AffineExpr product = constraints.getExpr(1);
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  for (int64_t member : groups[dim])
    product = product * constraints.getExpr(op.getSrc(), member);
  return product.isPureAffine() ? product : nullptr;
}

static AffineExpr resultSize(memref::SubViewOp op, OpResult, int64_t dim,
                             Constraints &constraints) {
  return constraints.getExpr(op.getMixedSizes()[keptDimsOf(op)[dim]]);
}

static AffineExpr resultSize(memref::ReinterpretCastOp op, OpResult,
                             int64_t dim, Constraints &constraints) {
  return constraints.getExpr(op.getMixedSizes()[dim]);
}

static AffineExpr resultSize(memref::ViewOp op, OpResult, int64_t dim,
                             Constraints &constraints) {
  return constraints.getExpr(
      op.getSizes()[op.getType().getDynamicDimIndex(dim)]);
}

static AffineExpr resultSize(memref::TransposeOp op, OpResult, int64_t dim,
                             Constraints &constraints) {
  return constraints.getExpr(op.getIn(),
                             op.getPermutation().getDimPosition(dim));
}

static AffineExpr resultSize(memref::ReallocOp op, OpResult, int64_t,
                             Constraints &constraints) {
  return constraints.getExpr(op.getDynamicResultSize());
}

// And each of these limits an index.

static void limitIndex(memref::DimOp op, Value value,
                       Constraints &constraints) {
  constraints.bound(value) >= 0;
  std::optional<int64_t> dim = op.getConstantIndex();
  if (AffineExpr size =
          dim >= 0 ? sizeOf(op.getSource(), *dim, constraints) : nullptr) {
    constraints.bound(value) == size;
    return;
  }
  auto type = dyn_cast<MemRefType>(op.getSource().getType());
  if (type && type.getRank() > 0 && type.hasStaticShape()) {
    constraints.bound(value) >= *llvm::min_element(type.getShape());
    constraints.bound(value) <= *llvm::max_element(type.getShape());
  }
}

static void limitIndex(memref::RankOp op, Value value,
                       Constraints &constraints) {
  if (auto type = dyn_cast<MemRefType>(op.getMemref().getType()))
    constraints.bound(value) == type.getRank();
  else
    constraints.bound(value) >= 0;
}

static void limitIndex(memref::ExtractStridedMetadataOp op, Value value,
                       Constraints &constraints) {
  // The results are the buffer, the offset, the sizes and the strides.
  MemRefType type = op.getSource().getType();
  int64_t dim =
      static_cast<int64_t>(cast<OpResult>(value).getResultNumber()) - 2;
  if (dim >= 0 && dim < type.getRank()) {
    constraints.bound(value) == constraints.getExpr(op.getSource(), dim);
    return;
  }
  auto [strides, offset] = type.getStridesAndOffset();
  if (int64_t known = dim < 0 ? offset : strides[dim - type.getRank()];
      ShapedType::isStatic(known))
    constraints.bound(value) == known;
}

namespace {

template <typename Op>
struct Model : ValueBoundsOpInterface::ExternalModel<Model<Op>, Op> {
  void populateBoundsForIndexValue(Operation *op, Value value,
                                   Constraints &constraints) const {
    if constexpr (requires(Op typed) { limitIndex(typed, value, constraints); })
      limitIndex(cast<Op>(op), value, constraints);
  }

  void populateBoundsForShapedValueDim(Operation *op, Value value, int64_t dim,
                                       Constraints &constraints) const {
    int64_t size = cast<ShapedType>(value.getType()).getDimSize(dim);
    constraints.bound(value)[dim] >= 0;
    if (ShapedType::isStatic(size)) {
      constraints.bound(value)[dim] == size;
    } else if constexpr (requires(Op typed, OpResult result) {
                           resultSize(typed, result, dim, constraints);
                         }) {
      if (AffineExpr known =
              resultSize(cast<Op>(op), cast<OpResult>(value), dim, constraints))
        constraints.bound(value)[dim] == known;
    }
  }
};

} // namespace

template <typename... Ops>
static void attach(MLIRContext *context) {
  (Ops::template attachInterface<Model<Ops>>(*context), ...);
}

void registerMemRefBoundsModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, memref::MemRefDialect *) {
    using namespace memref;
    attach<AllocOp, AllocaOp, AssumeAlignmentOp, CastOp, CollapseShapeOp, DimOp,
           DistinctObjectsOp, ExpandShapeOp, ExtractStridedMetadataOp,
           GetGlobalOp, MemorySpaceCastOp, RankOp, ReallocOp, ReinterpretCastOp,
           SubViewOp, TransposeOp, ViewOp>(context);
  });
  registry.addExtension(+[](MLIRContext *context, gpu::GPUDialect *) {
    attach<gpu::AllocOp>(context);
  });
  registry.addExtension(
      +[](MLIRContext *context, bufferization::BufferizationDialect *) {
        attach<bufferization::ToBufferOp, bufferization::ToTensorOp>(context);
      });
}

} // namespace lens
