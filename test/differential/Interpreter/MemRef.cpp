// The memref dialect: allocations, views and scalar accesses.

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/differential/Interpreter/Semantics.h"

using namespace mlir;
using namespace mlir::memref;

namespace lens::differential {

constexpr int64_t largestBuffer = 1 << 22;

/// Defines `result`, whose type must agree with `view`. A stride or
/// an offset that leads to no element cannot be wrong, and takes the type's.
static void setView(Interpreter &in, Value result, Descriptor view) {
  auto type = dyn_cast<MemRefType>(result.getType());
  if (!type)
    return in.set(result, {.memref = std::move(view)});
  if (type.getRank() != std::ssize(view.sizes) || !type.isStrided())
    return in.fail("the type has another rank, or no strides");

  auto conform = [&](StringRef what, int64_t &actual, int64_t declared,
                     bool matters) {
    if (ShapedType::isDynamic(declared))
      return;
    if (matters && actual != declared)
      in.fail(
          formatv("{0} is {1}, but the type says {2}", what, actual, declared));
    actual = declared;
  };
  auto [strides, offset] = type.getStridesAndOffset();
  if (type.getLayout().isIdentity())
    strides = rowMajorStrides(view.sizes);
  conform("the offset", view.offset, offset, !view.isEmpty());
  for (auto [dim, size] : llvm::enumerate(view.sizes)) {
    if (size < 0)
      in.fail("a size is negative");
    conform("a size", size, type.getDimSize(dim), /*matters=*/true);
    conform("a stride", view.strides[dim], strides[dim],
            size > 1 && !view.isEmpty());
  }
  in.set(result, {.memref = std::move(view)});
}

/// Reads the offset and the strides off a strided layout's map.
static void applyLayoutMap(Interpreter &in, AffineMap map,
                           ArrayRef<int64_t> symbols, Layout &layout) {
  Indices inputs(map.getNumDims(), 0);
  llvm::append_range(inputs, symbols);
  layout.offset = in.apply(map, inputs).front();
  for (auto [dim, stride] : llvm::enumerate(layout.strides)) {
    inputs[dim] = 1;
    stride = in.apply(map, inputs).front() - layout.offset;
    inputs[dim] = 0;
  }
}

template <typename Op>
static void runAllocation(Interpreter &in, Op op) {
  MemRefType type = op.getType();
  Descriptor view;
  view.sizes = in.integers(op.getMixedSizes());
  view.strides = rowMajorStrides(view.sizes);
  if (!type.getLayout().isIdentity())
    applyLayoutMap(in, type.getLayout().getAffineMap(),
                   in.indices(op.getSymbolOperands()), view);
  int64_t length = view.isEmpty() ? 0 : view.highestAddress() + 1;
  if (length < 0 || length > largestBuffer)
    return in.fail(formatv("cannot allocate {0} elements", length));
  view.buffer = in.allocate({.origin = op.getLoc(),
                             .elementType = type.getElementType(),
                             .cells = std::vector<Lanes>(length),
                             .onHeap = std::is_same_v<Op, AllocOp>});
  setView(in, op, view);
}

static void runDealloc(Interpreter &in, DeallocOp op) {
  Buffer &buffer = *in.memref(op.getMemref()).buffer;
  if (!buffer.onHeap || buffer.freed)
    in.fail("the buffer is on the stack, or has been freed");
  buffer.freed = true;
}

static void runCast(Interpreter &in, CastOp op) {
  setView(in, op, in.memref(op.getSource()));
}

static void runAssumeAlignment(Interpreter &in, AssumeAlignmentOp op) {
  setView(in, op, in.memref(op.getMemref()));
}

static void runReinterpretCast(Interpreter &in, ReinterpretCastOp op) {
  setView(in, op,
          {{in.integer(op.getMixedOffsets().front()),
            in.integers(op.getMixedSizes()), in.integers(op.getMixedStrides())},
           in.memref(op.getSource()).buffer});
}

static void runExtractMetadata(Interpreter &in, ExtractStridedMetadataOp op) {
  const Descriptor &source = in.memref(op.getSource());
  setView(in, op.getBaseBuffer(), {{}, source.buffer});
  in.set(op.getOffset(), Datum::index(source.offset));
  for (auto [result, size] : llvm::zip(op.getSizes(), source.sizes))
    in.set(result, Datum::index(size));
  for (auto [result, stride] : llvm::zip(op.getStrides(), source.strides))
    in.set(result, Datum::index(stride));
}

static void runDim(Interpreter &in, DimOp op) {
  const Indices &sizes = in.memref(op.getSource()).sizes;
  int64_t dim = in.integer(op.getIndex());
  if (dim < 0 || dim >= std::ssize(sizes))
    return in.fail(formatv("there is no dimension {0}", dim));
  in.set(op, Datum::index(sizes[dim]));
}

static void runRank(Interpreter &in, RankOp op) {
  in.set(op, Datum::index(std::ssize(in.memref(op.getMemref()).sizes)));
}

static void runSubView(Interpreter &in, SubViewOp op) {
  const Descriptor &source = in.memref(op.getSource());
  Indices offsets = in.integers(op.getMixedOffsets());
  Indices sizes = in.integers(op.getMixedSizes());
  Indices steps = in.integers(op.getMixedStrides());
  Descriptor view{{source.addressOf(offsets)}, source.buffer};
  ArrayRef<int64_t> unmatched = op.getType().getShape();
  for (auto [dim, limit] : llvm::enumerate(source.sizes)) {
    int64_t first = offsets[dim];
    int64_t last = first + (sizes[dim] - 1) * steps[dim];
    if (sizes[dim] == 0
            ? first < 0 || first > limit
            : std::min(first, last) < 0 || std::max(first, last) >= limit)
      in.fail(formatv("dimension {0} leaves the source", dim));
    // Which of several unit dimensions is dropped changes no address.
    if (unmatched.empty() || unmatched.front() != op.getStaticSizes()[dim])
      continue;
    unmatched = unmatched.drop_front();
    view.sizes.push_back(sizes[dim]);
    view.strides.push_back(source.strides[dim] * steps[dim]);
  }
  setView(in, op, view);
}

static void runExpandShape(Interpreter &in, ExpandShapeOp op) {
  const Descriptor &source = in.memref(op.getSrc());
  Descriptor view = source;
  view.sizes = in.integers(op.getMixedOutputShape());
  view.strides.assign(view.sizes.size(), 1);
  for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
    int64_t product = 1;
    for (int64_t part : llvm::reverse(group)) {
      view.strides[part] = source.strides[dim] * product;
      product *= view.sizes[part];
    }
    if (product != source.sizes[dim])
      in.fail(formatv("the parts of dimension {0} do not make it up", dim));
  }
  setView(in, op, view);
}

static void runCollapseShape(Interpreter &in, CollapseShapeOp op) {
  const Descriptor &source = in.memref(op.getSrc());
  Descriptor view{{source.offset}, source.buffer};
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    int64_t size = 1;
    int64_t stride = source.strides[group.back()];
    for (int64_t part : llvm::reverse(group)) {
      if (source.sizes[part] == 1)
        continue;
      if (size == 1)
        stride = source.strides[part];
      if (source.strides[part] != size * stride && !source.isEmpty())
        in.fail(formatv("dimension {0} is not contiguous with the next", part));
      size *= source.sizes[part];
    }
    view.sizes.push_back(size);
    view.strides.push_back(stride);
  }
  setView(in, op, view);
}

template <typename Op>
static int64_t locateAccess(Interpreter &in, Op op) {
  return in.locate(in.memref(op.getMemref()), in.indices(op.getIndices()));
}

static void runLoad(Interpreter &in, LoadOp op) {
  in.set(op, {in.read(in.memref(op.getMemref()), locateAccess(in, op))});
}

static void runStore(Interpreter &in, StoreOp op) {
  in.write(in.memref(op.getMemref()), locateAccess(in, op),
           in.lanes(op.getValue()));
}

static void runPrefetch(Interpreter &in, PrefetchOp op) {
  int64_t address = locateAccess(in, op);
  if (in.hooks.onTouch)
    in.hooks.onTouch(*in.memref(op.getMemref()).buffer, address);
}

static void runAtomic(Interpreter &in, AtomicRMWOp op) {
  const Descriptor &memref = in.memref(op.getMemref());
  int64_t address = locateAccess(in, op);
  Lanes old = in.read(memref, address);
  APInt updated = in.lanes(op.getValue()).front();
  if (op.getKind() != arith::AtomicRMWKind::assign) {
    // Each kind is named after an op, but "maxs" and its like lack the "i".
    StringRef kind = stringifyEnum(op.getKind());
    bool lacksSuffix = kind.ends_with("s") || kind.ends_with("u");
    updated = combine(in, ("arith." + kind + (lacksSuffix ? "i" : "")).str(),
                      op.getType(), old.front(), updated);
  }
  in.write(memref, address, updated);
  in.set(op, {old});
}

static void runGenericAtomic(Interpreter &in, GenericAtomicRMWOp op) {
  const Descriptor &memref = in.memref(op.getMemref());
  int64_t address = locateAccess(in, op);
  Datum old{in.read(memref, address)};
  for (const Datum &updated : in.run(op.getAtomicBody(), old))
    in.write(memref, address, updated.lanes);
  in.set(op, old);
}

void defineMemRef(Semantics &semantics) {
  semantics.dialects.insert<MemRefDialect>();
  semantics.define(runAllocation<AllocOp>);
  semantics.define(runAllocation<AllocaOp>);
  semantics.define(runDealloc);
  semantics.define(runCast);
  semantics.define(runAssumeAlignment);
  semantics.define(runReinterpretCast);
  semantics.define(runExtractMetadata);
  semantics.define(runDim);
  semantics.define(runRank);
  semantics.define(runSubView);
  semantics.define(runExpandShape);
  semantics.define(runCollapseShape);
  semantics.define(runLoad);
  semantics.define(runStore);
  semantics.define(runPrefetch);
  semantics.define(runAtomic);
  semantics.define(runGenericAtomic);
}

} // namespace lens::differential
