#include "lib/Passes/MemoryAccess/Interfaces.h"
#include "lib/Passes/ElementTypes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include "lib/Passes/MemoryAccess/Interfaces.cpp.inc"

using namespace mlir;

namespace lens {
namespace {

using Shape = SmallVector<int64_t>;

/// For an op whose memref is the operand at `MemrefPosition`.
template <typename Model, typename Op, unsigned MemrefPosition>
struct InPlaceModel : IndexedAccessOpInterface::ExternalModel<Model, Op> {
  TypedValue<MemRefType> getAccessedMemref(Operation *op) const {
    return dyn_cast<TypedValue<MemRefType>>(op->getOperand(MemrefPosition));
  }
  ValueRange getIndices(Operation *op) const {
    return cast<Op>(op).getIndices();
  }
  std::optional<SmallVector<Value>>
  updateMemrefAndIndices(Operation *op, RewriterBase &rewriter, Value memref,
                         ValueRange indices) const {
    rewriter.modifyOpInPlace(op, [&] {
      op->setOperand(MemrefPosition, memref);
      cast<Op>(op).getIndicesMutable().assign(indices);
    });
    return std::nullopt;
  }
};

template <typename Op, unsigned MemrefPosition>
struct ScalarModel
    : InPlaceModel<ScalarModel<Op, MemrefPosition>, Op, MemrefPosition> {
  Shape getAccessedShape(Operation *) const { return {}; }
  /// A prefetch is only a hint, and often runs ahead of the data.
  bool hasInboundsIndices(Operation *op) const {
    return !isa<memref::PrefetchOp>(op);
  }
};

template <typename Op, unsigned MemrefPosition>
struct VectorModel
    : InPlaceModel<VectorModel<Op, MemrefPosition>, Op, MemrefPosition> {
  Shape getAccessedShape(Operation *op) const {
    if (isa<VectorType>(cast<Op>(op).getMemRefType().getElementType()))
      return {};
    VectorType vector = cast<Op>(op).getVectorType();
    // These two step along the last dimension alone, once for each set bit.
    if (isa<vector::ExpandLoadOp, vector::CompressStoreOp>(op) &&
        vector.getRank() > 1)
      return {ShapedType::kDynamic};
    return lengthsOf(vector);
  }
  bool hasInboundsIndices(Operation *) const { return false; }
};

/// Rows are found by `leadDimension`, and not by the memref's strides.
template <typename Op, unsigned MemrefPosition>
struct MatrixModel
    : InPlaceModel<MatrixModel<Op, MemrefPosition>, Op, MemrefPosition> {
  Shape getAccessedShape(Operation *) const { return {ShapedType::kDynamic}; }
};

/// Each thread names one row, so the 2-D result implies no stride between rows.
struct LdMatrixModel : InPlaceModel<LdMatrixModel, nvgpu::LdMatrixOp, 0> {
  Shape getAccessedShape(Operation *op) const {
    int64_t count = cast<nvgpu::LdMatrixOp>(op).getType().getNumElements();
    // A thread that gets one element still names a row, whose stride must hold.
    return {count == 1 ? ShapedType::kDynamic : count};
  }
};

struct AsyncCopyModel
    : IndexedMemCopyOpInterface::ExternalModel<AsyncCopyModel,
                                               nvgpu::DeviceAsyncCopyOp> {
  static auto copyOf(Operation *op) {
    return cast<nvgpu::DeviceAsyncCopyOp>(op);
  }

  TypedValue<MemRefType> getSrc(Operation *op) const {
    return copyOf(op).getSrc();
  }
  ValueRange getSrcIndices(Operation *op) const {
    return copyOf(op).getSrcIndices();
  }
  TypedValue<MemRefType> getDst(Operation *op) const {
    return copyOf(op).getDst();
  }
  ValueRange getDstIndices(Operation *op) const {
    return copyOf(op).getDstIndices();
  }

  void setMemrefsAndIndices(Operation *op, RewriterBase &rewriter, Value src,
                            ValueRange srcIndices, Value dst,
                            ValueRange dstIndices) const {
    // Either range may be the op's own operands, which are about to move.
    SmallVector<Value> newSrcIndices(srcIndices);
    SmallVector<Value> newDstIndices(dstIndices);
    rewriter.modifyOpInPlace(op, [&] {
      copyOf(op).getSrcMutable().set(src);
      copyOf(op).getSrcIndicesMutable().assign(newSrcIndices);
      copyOf(op).getDstMutable().set(dst);
      copyOf(op).getDstIndicesMutable().assign(newDstIndices);
    });
  }
};

} // namespace

template <template <typename, unsigned> typename Model, unsigned MemrefPosition,
          typename... Ops>
static void attach(MLIRContext *context) {
  (Ops::template attachInterface<Model<Ops, MemrefPosition>>(*context), ...);
}

void registerMemoryAccessModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, memref::MemRefDialect *) {
    attach<ScalarModel, 0, memref::LoadOp, memref::GenericAtomicRMWOp,
           memref::PrefetchOp>(context);
    attach<ScalarModel, 1, memref::StoreOp, memref::AtomicRMWOp>(context);
  });
  registry.addExtension(+[](MLIRContext *context, vector::VectorDialect *) {
    attach<VectorModel, 0, vector::LoadOp, vector::MaskedLoadOp,
           vector::MaskedStoreOp, vector::ExpandLoadOp,
           vector::CompressStoreOp>(context);
    attach<VectorModel, 1, vector::StoreOp>(context);
  });
  registry.addExtension(+[](MLIRContext *context, gpu::GPUDialect *) {
    attach<MatrixModel, 0, gpu::SubgroupMmaLoadMatrixOp>(context);
    attach<MatrixModel, 1, gpu::SubgroupMmaStoreMatrixOp>(context);
  });
  registry.addExtension(+[](MLIRContext *context, nvgpu::NVGPUDialect *) {
    nvgpu::LdMatrixOp::attachInterface<LdMatrixModel>(*context);
    nvgpu::DeviceAsyncCopyOp::attachInterface<AsyncCopyModel>(*context);
  });
}

} // namespace lens
