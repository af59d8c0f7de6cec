// The vector dialect's accesses, and the ops that make their operands.

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "test/differential/Interpreter/Semantics.h"

using namespace mlir;
using namespace mlir::vector;

namespace lens::differential {

/// For each memref element in a vector, its address, or nothing if it is off.
using Addresses = std::vector<std::optional<int64_t>>;

/// Reads into `lanes`, which keeps its value where there is no address.
static Datum gather(Interpreter &in, Value base, const Addresses &addresses,
                    Lanes lanes) {
  size_t width = lanes.size() / addresses.size();
  for (auto [element, address] : llvm::enumerate(addresses))
    if (address)
      llvm::copy(in.read(in.memref(base), *address), &lanes[element * width]);
  return {lanes};
}

static void scatter(Interpreter &in, Value base, const Addresses &addresses,
                    ArrayRef<APInt> lanes) {
  size_t width = lanes.size() / addresses.size();
  for (auto [element, address] : llvm::enumerate(addresses))
    if (address)
      in.write(in.memref(base), *address, lanes.slice(element * width, width));
}

/// A slice starts at an address, and follows the strides of the last
/// dimensions.
template <typename Op>
static Addresses locateSlice(Interpreter &in, Op op, Value mask = {}) {
  const Descriptor &memref = in.memref(op.getBase());
  Indices start = in.indices(op.getIndices());
  if (isa<VectorType>(op.getMemRefType().getElementType()))
    return {in.locate(memref, start)};

  Addresses addresses;
  for (const Indices &position : positionsIn(op.getVectorType().getShape())) {
    if (mask && in.lanes(mask)[addresses.size()].isZero()) {
      addresses.emplace_back();
      continue;
    }
    if (addresses.empty())
      in.locate(memref, start);
    int64_t distance = 0;
    for (auto [step, stride] : llvm::zip_longest(llvm::reverse(position),
                                                 llvm::reverse(memref.strides)))
      distance += step.value_or(0) * stride.value_or(1);
    addresses.push_back(in.locateFrom(memref, start, distance));
  }
  return addresses;
}

/// The lanes that are on take successive elements of the last dimension.
template <typename Op>
static Addresses locatePacked(Interpreter &in, Op op) {
  const Descriptor &memref = in.memref(op.getBase());
  Indices start = in.indices(op.getIndices());
  int64_t stride = memref.strides.empty() ? 1 : memref.strides.back();
  if (op.getVectorType().getRank() != 1)
    in.fail("the interpreter knows only the 1-D form");
  Addresses addresses;
  int64_t taken = 0;
  for (const APInt &isOn : in.lanes(op.getMask())) {
    addresses.emplace_back();
    if (isOn.isZero())
      continue;
    in.locate(memref, start);
    addresses.back() = in.locateFrom(memref, start, taken++ * stride);
  }
  return addresses;
}

/// Each offset is added to the last index, which must stay in its dimension.
template <typename Op>
static Addresses locateScattered(Interpreter &in, Op op) {
  Addresses addresses;
  for (auto [offset, isOn] :
       llvm::zip(in.lanes(op.getIndices()), in.lanes(op.getMask()))) {
    addresses.emplace_back();
    if (isOn.isZero())
      continue;
    Indices indices = in.indices(op.getOffsets());
    if (indices.empty())
      in.fail("there is no dimension for the offsets");
    else
      indices.back() = in.add(indices.back(), offset.getSExtValue());
    addresses.back() = in.locate(in.memref(op.getBase()), indices);
  }
  return addresses;
}

static void runLoad(Interpreter &in, vector::LoadOp op) {
  in.set(op, gather(in, op.getBase(), locateSlice(in, op),
                    countFrom(0, op.getType())));
}

static void runStore(Interpreter &in, vector::StoreOp op) {
  scatter(in, op.getBase(), locateSlice(in, op),
          in.lanes(op.getValueToStore()));
}

static void runMaskedLoad(Interpreter &in, MaskedLoadOp op) {
  in.set(op, gather(in, op.getBase(), locateSlice(in, op, op.getMask()),
                    in.lanes(op.getPassThru())));
}

static void runMaskedStore(Interpreter &in, MaskedStoreOp op) {
  scatter(in, op.getBase(), locateSlice(in, op, op.getMask()),
          in.lanes(op.getValueToStore()));
}

static void runExpandLoad(Interpreter &in, ExpandLoadOp op) {
  in.set(op, gather(in, op.getBase(), locatePacked(in, op),
                    in.lanes(op.getPassThru())));
}

static void runCompressStore(Interpreter &in, CompressStoreOp op) {
  scatter(in, op.getBase(), locatePacked(in, op),
          in.lanes(op.getValueToStore()));
}

static void runGather(Interpreter &in, GatherOp op) {
  in.set(op, gather(in, op.getBase(), locateScattered(in, op),
                    in.lanes(op.getPassThru())));
}

static void runScatter(Interpreter &in, ScatterOp op) {
  scatter(in, op.getBase(), locateScattered(in, op),
          in.lanes(op.getValueToStore()));
}

namespace {

/// A transfer works on indices, so its bounds hold dimension by dimension.
struct Transfer {
  Addresses addresses;
  /// For each address, whether a mask switched it off.
  SmallVector<bool> maskedOff;
};

} // namespace

template <typename Op>
static Transfer locateTransfer(Interpreter &in, Op op) {
  const Descriptor &memref = in.memref(op.getBase());
  Indices start = in.indices(op.getIndices());
  AffineMap map = op.getPermutationMap();
  ArrayRef<int64_t> shape =
      op.getVectorType().getShape().take_front(map.getNumResults());

  // The slice of the memref, before any permutation or broadcast. The mask has
  // its shape, less the dimensions that the vector does not run along.
  Indices extents(start.size(), 1);
  SmallVector<bool> mayRunOut(start.size(), false);
  for (auto [axis, expr] : llvm::enumerate(map.getResults())) {
    if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
      extents[dim.getPosition()] = shape[axis];
      mayRunOut[dim.getPosition()] = !op.isDimInBounds(axis);
    }
  }
  for (auto [dim, size] : llvm::enumerate(memref.sizes))
    if (start[dim] < 0 || (!mayRunOut[dim] && start[dim] + extents[dim] > size))
      in.fail(
          formatv("{0} elements from {1} are not in bounds of a size of {2}",
                  extents[dim], start[dim], size));

  SmallVector<Value, 2> masks;
  if (op.getMask())
    masks.push_back(op.getMask());
  if (auto region = dyn_cast<MaskOp>(op->getParentOp()))
    masks.push_back(region.getMask());
  Layout maskLayout{0, extents, rowMajorStrides(extents)};

  Transfer transfer;
  for (const Indices &position : positionsIn(shape)) {
    Indices steps(start.size(), 0);
    for (auto [step, expr] : llvm::zip(position, map.getResults()))
      if (auto dim = dyn_cast<AffineDimExpr>(expr))
        steps[dim.getPosition()] = step;
    bool isOff = llvm::any_of(masks, [&](Value mask) {
      return in.lanes(mask)[maskLayout.addressOf(steps)].isZero();
    });
    bool isInside = true;
    for (auto [first, step, size] : llvm::zip(start, steps, memref.sizes))
      isInside &= (step += first) < size;
    transfer.maskedOff.push_back(isOff);
    transfer.addresses.emplace_back();
    if (isInside && !isOff)
      transfer.addresses.back() = memref.addressOf(steps);
  }
  return transfer;
}

static void runTransferRead(Interpreter &in, TransferReadOp op) {
  Transfer transfer = locateTransfer(in, op);
  auto region = dyn_cast<MaskOp>(op->getParentOp());
  Lanes lanes;
  for (bool isOff : transfer.maskedOff) {
    if (isOff && region && region.hasPassthru())
      lanes.push_back(in.lanes(region.getPassthru())[lanes.size()]);
    else
      lanes.append(in.lanes(op.getPadding()));
  }
  in.set(op, gather(in, op.getBase(), transfer.addresses, lanes));
}

static void runTransferWrite(Interpreter &in, TransferWriteOp op) {
  scatter(in, op.getBase(), locateTransfer(in, op).addresses,
          in.lanes(op.getVector()));
}

/// The transfer inside looks up the mask for itself.
static void runMask(Interpreter &in, MaskOp op) {
  if (!isa_and_present<TransferReadOp, TransferWriteOp>(op.getMaskableOp()))
    return in.fail("the interpreter masks only transfers");
  in.setAll(op.getResults(), in.run(op.getMaskRegion()));
}

static void setMask(Interpreter &in, TypedValue<VectorType> mask,
                    ArrayRef<int64_t> bounds) {
  Lanes lanes;
  for (const Indices &position : positionsIn(mask.getType().getShape())) {
    bool isOn = true;
    for (auto [step, bound] : llvm::zip_longest(position, bounds))
      isOn &= step.value_or(0) < bound;
    lanes.emplace_back(1, isOn);
  }
  in.set(mask, {lanes});
}

static void runCreateMask(Interpreter &in, CreateMaskOp op) {
  setMask(in, op.getResult(), in.indices(op.getOperands()));
}

static void runConstantMask(Interpreter &in, ConstantMaskOp op) {
  setMask(in, op.getResult(), op.getMaskDimSizes());
}

static void runShapeCast(Interpreter &in, ShapeCastOp op) {
  in.set(op, in.get(op.getSource()));
}

static void runStep(Interpreter &in, StepOp op) {
  in.set(op, {countFrom(0, op.getType())});
}

static void runPrint(Interpreter &in, PrintOp op) {
  if (op.getSource() && in.hooks.onPrint)
    in.hooks.onPrint(op.getSource(), in.get(op.getSource()));
}

void defineVector(Semantics &semantics) {
  semantics.dialects.insert<VectorDialect>();
  semantics.define(runLoad);
  semantics.define(runStore);
  semantics.define(runMaskedLoad);
  semantics.define(runMaskedStore);
  semantics.define(runExpandLoad);
  semantics.define(runCompressStore);
  semantics.define(runGather);
  semantics.define(runScatter);
  semantics.define(runTransferRead);
  semantics.define(runTransferWrite);
  semantics.define(runMask);
  semantics.define(runCreateMask);
  semantics.define(runConstantMask);
  semantics.define(runShapeCast);
  semantics.define(runStep);
  semantics.define(runPrint);
}

} // namespace lens::differential
