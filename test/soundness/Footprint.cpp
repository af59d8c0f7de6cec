#include "test/soundness/Footprint.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace lens::differential;

namespace lens::soundness {

constexpr int64_t matrixRowBits = 128;

bool Footprint::liesWithin(ArrayRef<int64_t> sizes) const {
  for (auto [first, length, size] : llvm::zip_longest(
           llvm::reverse(start), llvm::reverse(lengths), llvm::reverse(sizes)))
    if (first.value_or(0) < 0 ||
        first.value_or(0) > size.value_or(1) - length.value_or(1))
      return false;
  return true;
}

/// Empty for a scalar.
static Indices lengthsOf(Type moved, int64_t vscale) {
  Indices lengths;
  if (auto vector = dyn_cast<VectorType>(moved))
    for (auto [dim, length] : llvm::enumerate(vector.getShape()))
      lengths.push_back(length * (vector.getScalableDims()[dim] ? vscale : 1));
  return lengths;
}

static Indices lengthsOf(VectorTransferOpInterface transfer, int64_t vscale) {
  VectorType vector = transfer.getVectorType();
  Indices lengths(transfer.getIndices().size(), 1);
  for (auto [result, length] :
       llvm::zip(transfer.getPermutationMap().getResults(),
                 lengthsOf(vector, vscale)))
    if (auto dim = dyn_cast<AffineDimExpr>(result))
      lengths[dim.getPosition()] = length;
  lengths.back() = llvm::divideCeil(lengths.back() * laneWidth(vector),
                                    laneWidth(transfer.getShapedType()));
  return lengths;
}

std::optional<Footprint> footprintOf(Operation *op, Interpreter &in,
                                     int64_t vscale) {
  if (op->getName().getStringRef() == "nvgpu.ldmatrix")
    return Footprint{op->getOperand(0),
                     in.indices(op->getOperands().drop_front()),
                     {matrixRowBits / laneWidth(op->getResult(0).getType())}};
  return llvm::TypeSwitch<Operation *, std::optional<Footprint>>(op)
      .Case<memref::LoadOp, memref::StoreOp>([&](auto op) {
        return Footprint{op.getMemRef(), in.indices(op.getIndices()), {}};
      })
      .Case<affine::AffineLoadOp, affine::AffineStoreOp,
            affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(
          [&](auto op) {
            Value moved =
                op->getNumResults() > 0 ? op->getResult(0) : op->getOperand(0);
            return Footprint{
                op.getMemRef(),
                in.apply(op.getAffineMap(), in.indices(op.getMapOperands())),
                lengthsOf(moved.getType(), vscale)};
          })
      .Case<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
            vector::MaskedStoreOp>([&](auto op) {
        return Footprint{op.getBase(), in.indices(op.getIndices()),
                         lengthsOf(op.getVectorType(), vscale)};
      })
      .Case([&](VectorTransferOpInterface op) {
        return Footprint{op.getBase(), in.indices(op.getIndices()),
                         lengthsOf(op, vscale)};
      })
      .Default(std::nullopt);
}

} // namespace lens::soundness
