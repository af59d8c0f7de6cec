// The vector dialect's ops that rearrange or combine elements.

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "test/differential/Interpreter/Semantics.h"

using namespace mlir;
using namespace mlir::vector;

namespace lens::differential {

/// Where the elements of a vector or a scalar lie among its lanes.
static Layout denseLayoutOf(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Indices sizes(vector ? vector.getShape() : ArrayRef<int64_t>());
  return {0, sizes, rowMajorStrides(sizes)};
}

/// The part of `whole` that starts at `start`, and has the shape of `part` in
/// its last dimensions.
static Layout windowOf(Interpreter &in, Type whole, ArrayRef<int64_t> start,
                       Type part) {
  Layout all = denseLayoutOf(whole);
  Indices sizes = denseLayoutOf(part).sizes;
  return {in.locate(all, start), sizes,
          Indices(ArrayRef(all.strides).take_back(sizes.size()))};
}

static void setToWindow(Interpreter &in, Value result, Value source,
                        const Layout &window) {
  if (in.failed())
    return;
  Lanes lanes;
  for (const Indices &position : positionsIn(window.sizes))
    lanes.push_back(in.lanes(source)[window.addressOf(position)]);
  in.set(result, {lanes});
}

template <typename Op>
static void setWithWindow(Interpreter &in, Op op, ArrayRef<int64_t> start) {
  Value part = op.getValueToStore();
  Layout window = windowOf(in, op.getType(), start, part.getType());
  if (in.failed())
    return;
  Lanes lanes = in.lanes(op.getDest());
  for (auto [position, lane] :
       llvm::zip(positionsIn(window.sizes), in.lanes(part)))
    lanes[window.addressOf(position)] = lane;
  in.set(op, {lanes});
}

static void runExtract(Interpreter &in, ExtractOp op) {
  setToWindow(in, op, op.getSource(),
              windowOf(in, op.getSourceVectorType(),
                       in.integers(op.getMixedPosition()), op.getType()));
}

static void runInsert(Interpreter &in, InsertOp op) {
  setWithWindow(in, op, in.integers(op.getMixedPosition()));
}

static void runExtractSlice(Interpreter &in, ExtractStridedSliceOp op) {
  setToWindow(in, op, op.getSource(),
              windowOf(in, op.getSourceVectorType(),
                       extractFromIntegerArrayAttr<int64_t>(op.getOffsets()),
                       op.getType()));
}

static void runInsertSlice(Interpreter &in, InsertStridedSliceOp op) {
  setWithWindow(in, op, extractFromIntegerArrayAttr<int64_t>(op.getOffsets()));
}

static void runBroadcast(Interpreter &in, BroadcastOp op) {
  Layout source = denseLayoutOf(op.getSourceType());
  Layout window = denseLayoutOf(op.getType());
  llvm::fill(window.strides, 0);
  for (auto [step, size, stride] :
       llvm::zip(llvm::reverse(window.strides), llvm::reverse(source.sizes),
                 llvm::reverse(source.strides)))
    step = size == 1 ? 0 : stride;
  setToWindow(in, op, op.getSource(), window);
}

static void runTranspose(Interpreter &in, TransposeOp op) {
  Layout source = denseLayoutOf(op.getSourceVectorType());
  Layout window = denseLayoutOf(op.getType());
  for (auto [step, origin] : llvm::zip(window.strides, op.getPermutation()))
    step = source.strides[origin];
  setToWindow(in, op, op.getVector(), window);
}

static void runFromElements(Interpreter &in, FromElementsOp op) {
  Lanes lanes;
  for (Value element : op.getElements())
    lanes.append(in.lanes(element));
  in.set(op, {lanes});
}

static void runBitCast(Interpreter &in, BitCastOp op) {
  const Lanes &source = in.lanes(op.getSource());
  unsigned from = source.front().getBitWidth(), to = laneWidth(op.getType());
  APInt bits(from * source.size(), 0);
  for (auto [index, lane] : llvm::enumerate(source))
    bits.insertBits(lane, index * from);
  Lanes lanes;
  for (unsigned bit = 0; bit < bits.getBitWidth(); bit += to)
    lanes.push_back(bits.extractBits(to, bit));
  in.set(op, {lanes});
}

static void runReduction(Interpreter &in, ReductionOp op) {
  // "add" is short for two ops, and "and" for one. "maxsi" is a whole name.
  std::string name = ("arith." + stringifyEnum(op.getKind())).str();
  if (stringifyEnum(op.getKind()).size() <= 3)
    name += isa<FloatType>(op.getType()) ? "f" : "i";
  Lanes lanes = in.lanes(op.getVector());
  if (op.getAcc())
    lanes.append(in.lanes(op.getAcc()));
  APInt total = lanes.front();
  for (const APInt &lane : llvm::drop_begin(lanes))
    total = combine(in, name, op.getType(), total, lane);
  in.set(op, {{total}});
}

void defineVectorValues(Semantics &semantics) {
  semantics.define(runExtract);
  semantics.define(runInsert);
  semantics.define(runExtractSlice);
  semantics.define(runInsertSlice);
  semantics.define(runBroadcast);
  semantics.define(runTranspose);
  semantics.define(runFromElements);
  semantics.define(runBitCast);
  semantics.define(runReduction);
}

} // namespace lens::differential
