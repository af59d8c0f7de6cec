// What loads, stores and slices cover, and whether that is provably inside.

#include "lib/Bounds/Analysis.h"
#include "lib/Passes/ElementTypes.h"
#include "lib/Passes/MemoryAccess/Access.h"
#include "lib/Passes/MemoryAccess/Interfaces.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace lens::bounds {

/// The value that a slice is of, or null.
static Value slicedBy(Operation *op) {
  if (isa<memref::SubViewOp, tensor::ExtractSliceOp>(op))
    return op->getOperand(0);
  return isa<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(op)
             ? op->getOperand(1)
             : Value();
}

static void addLength(Coverage &coverage, int64_t length) {
  coverage.last = ShapedType::isDynamic(length) ? Linear::invalid()
                                                : coverage.first + (length - 1);
}

/// For an op whose extent cannot be given for each dimension.
static void forgetLength(AccessRecord &record) {
  if (record.dims.empty())
    record.dims.push_back({0, 1, 0, 0});
  addLength(record.dims.back(), ShapedType::kDynamic);
}

static void addTrailingLengths(ArrayRef<int64_t> shape, AccessRecord &record) {
  for (auto [coverage, length] :
       llvm::zip(llvm::reverse(record.dims), llvm::reverse(shape)))
    addLength(coverage, length);
  if (shape.drop_while([](int64_t length) { return length == 1; }).size() >
      record.dims.size())
    forgetLength(record);
}

/// A scalable dimension has a dynamic length.

/// The verifier also accepts a vector that is made of several elements' bits.
static bool movesWholeElements(VectorTransferOpInterface transfer) {
  VectorType vector = transfer.getVectorType();
  Type element = transfer.getShapedType().getElementType();
  if (!isa<VectorType>(element))
    return element == vector.getElementType();
  unsigned rank = transfer.getTransferRank();
  return element == VectorType::get(vector.getShape().drop_front(rank),
                                    vector.getElementType(),
                                    vector.getScalableDims().drop_front(rank));
}

static void addTransferLengths(VectorTransferOpInterface transfer,
                               AccessRecord &record) {
  bool isMasked =
      transfer.getMask() || isa<vector::MaskOp>(transfer->getParentOp());
  for (Coverage &coverage : record.dims)
    coverage.isGuarded = isMasked;
  for (DimReach reach : reachesOf(transfer)) {
    addLength(record.dims[reach.dim], reach.size);
    record.dims[reach.dim].isGuarded |= reach.isClipped;
  }
  if (!movesWholeElements(transfer))
    forgetLength(record);
}

/// The accessed shape of `ldmatrix` is what one thread gets. The address that
/// it gives is that of a row of 16 adjacent bytes.
static SmallVector<int64_t> accessedShapeOf(IndexedAccessOpInterface access) {
  constexpr int64_t rowBits = 128;
  if (access->getName().getStringRef() != "nvgpu.ldmatrix")
    return access.getAccessedShape();
  MemRefType type = access.getAccessedMemref().getType();
  if (!type.isLastDimUnitStride())
    return {ShapedType::kDynamic};
  return {llvm::divideCeilSigned(rowBits, type.getElementTypeBitWidth())};
}

std::optional<AccessRecord> Analysis::coverageOf(Operation *op) {
  AccessRecord record;
  auto start = [&](Value shaped, const auto &indices) {
    record.shaped = shaped;
    for (auto [dim, index] : llvm::enumerate(indices)) {
      OpFoldResult mixed(index);
      Linear first = formOf(mixed);
      record.dims.push_back({static_cast<unsigned>(dim), formOf(shaped, dim),
                             first, first, 1, dyn_cast<Value>(mixed)});
    }
  };

  if (Value sliced = slicedBy(op)) {
    auto slice = cast<OffsetSizeAndStrideOpInterface>(op);
    start(sliced, slice.getMixedOffsets());
    for (auto [coverage, size, stride] : llvm::zip(
             record.dims, slice.getMixedSizes(), slice.getMixedStrides())) {
      coverage.count = formOf(size);
      AffineExpr steps, distance;
      bindSymbols(op->getContext(), steps, distance);
      coverage.last =
          coverage.first +
          formOf(steps * distance, 0, {coverage.count - 1, formOf(stride)}, op);
    }
  } else if (auto extract = dyn_cast<tensor::ExtractOp>(op)) {
    start(extract.getTensor(), extract.getIndices());
  } else if (auto insert = dyn_cast<tensor::InsertOp>(op)) {
    start(insert.getDest(), insert.getIndices());
  } else if (auto transfer = dyn_cast<VectorTransferOpInterface>(op)) {
    start(transfer.getBase(), transfer.getIndices());
    addTransferLengths(transfer, record);
  } else if (isa<affine::AffineLoadOp, affine::AffineStoreOp,
                 affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(op)) {
    auto [map, operands] = indexMapOf(op);
    record.shaped = memrefOperandOf(op).get();
    for (auto [dim, index] : llvm::enumerate(formsOf(map, operands, op)))
      record.dims.push_back({static_cast<unsigned>(dim),
                             formOf(record.shaped, dim), index, index});
    if (isa<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(op))
      addTrailingLengths(
          lengthsOf(cast<VectorType>(op->getNumResults() == 0
                                         ? op->getOperandTypes()[0]
                                         : op->getResultTypes()[0])),
          record);
  } else if (auto access = dyn_cast<IndexedAccessOpInterface>(op);
             access && access.getAccessedMemref() &&
             !isa<memref::PrefetchOp>(op)) {
    start(access.getAccessedMemref(), access.getIndices());
    SmallVector<int64_t> shape = accessedShapeOf(access);
    // Other ops have a mask, or may run past the end of a row by design.
    bool isStrict = shape.empty() || isa<vector::LoadOp, vector::StoreOp>(op);
    for (Coverage &coverage : record.dims)
      coverage.isGuarded = !isStrict;
    addTrailingLengths(shape, record);
    // Not every verifier counts the indices.
    if (std::ssize(record.dims) !=
        access.getAccessedMemref().getType().getRank()) {
      record.dims.clear();
      forgetLength(record);
    }
  } else {
    return std::nullopt;
  }
  return record;
}

void Analysis::recordAccess(Operation *op) {
  std::optional<AccessRecord> record = coverageOf(op);
  if (!record)
    return;
  for (Coverage &coverage : record->dims) {
    // An empty slice covers nothing, yet may start no further than at the end.
    bool isFineIfEmpty = solver.isDead() || isNonNegative(coverage.count - 1) ||
                         (isNonNegative(coverage.first) &&
                          isNonNegative(coverage.size - coverage.first));
    Solver::Scope scope(solver);
    solver.assumeNonNegative(coverage.count - 1, op);
    auto isInside = [&](const Linear &index) {
      return isNonNegative(index) && isNonNegative(coverage.size - index - 1);
    };
    auto isOutside = [&](const Linear &index) {
      return isNonNegative(-index - 1) || isNonNegative(index - coverage.size);
    };
    coverage.isProvedInside =
        isFineIfEmpty && (solver.isDead() || (isInside(coverage.first) &&
                                              isInside(coverage.last)));
    if (coverage.isProvedInside)
      continue;
    coverage.isProvedOutside =
        isOutside(coverage.first) || isOutside(coverage.last);
    Estimate min =
        std::min(solver.minimum(coverage.first), solver.minimum(coverage.last));
    Estimate max =
        std::max(solver.maximum(coverage.last), solver.maximum(coverage.first));
    coverage.reach = {{min.value, max.value}, min.causes, max.causes, {}};
  }

  llvm::erase_if(record->dims, std::mem_fn(&Coverage::isProvedInside));
  for (Operation *outer = op; outer && !record->dims.empty();
       outer = outer->getParentOp())
    if (auto found = counters.find(outer);
        outer != op && found != counters.end())
      for (const Counter &counter : found->second)
        record->counterRanges.emplace_back(
            counter.var, solver.knowledgeOf(counter.var).range);
  accesses[op] = std::move(*record);
}

} // namespace lens::bounds
