// The accesses of the gpu and nvgpu dialects. One thread moves all the elements
// at once, and reports their addresses.

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "test/differential/Interpreter/Semantics.h"

using namespace mlir;

namespace lens::differential {

/// The addresses of the elements that `pattern` places from `indices` on.
static Indices touch(Interpreter &in, const Descriptor &memref,
                     ValueRange indices, const Layout &pattern) {
  Indices start = in.indices(indices);
  if (!pattern.isEmpty())
    in.locate(memref, start);
  Indices addresses;
  for (const Indices &position : positionsIn(pattern.sizes))
    addresses.push_back(
        in.locateFrom(memref, start, pattern.addressOf(position)));
  if (in.hooks.onTouch)
    in.hooks.onTouch(*memref.buffer, addresses);
  return addresses;
}

static int64_t innermostStride(const Layout &layout) {
  return layout.strides.empty() ? 1 : layout.strides.back();
}

static Indices touchRow(Interpreter &in, const Descriptor &memref,
                        ValueRange indices, int64_t length) {
  return touch(in, memref, indices, {0, {length}, {innermostStride(memref)}});
}

template <typename Op>
static Indices touchMatrix(Interpreter &in, Op op, const Descriptor &memref,
                           Type matrix) {
  Layout pattern{
      0,
      Indices(cast<gpu::MMAMatrixType>(matrix).getShape()),
      {op.getLeadDimension().getSExtValue(), innermostStride(memref)}};
  if (op.getTranspose().value_or(false))
    std::swap(pattern.strides[0], pattern.strides[1]);
  return touch(in, memref, op.getIndices(), pattern);
}

static Lanes readAll(Interpreter &in, const Descriptor &memref,
                     ArrayRef<int64_t> addresses) {
  Lanes lanes;
  for (int64_t address : addresses)
    lanes.append(in.read(memref, address));
  return lanes;
}

static void writeAll(Interpreter &in, const Descriptor &memref,
                     ArrayRef<int64_t> addresses, ArrayRef<APInt> lanes) {
  size_t width = laneCount(memref.buffer->elementType);
  if (lanes.size() != addresses.size() * width)
    return in.fail("the interpreter does not regroup lanes into elements");
  for (auto [element, address] : llvm::enumerate(addresses))
    in.write(memref, address, lanes.slice(element * width, width));
}

static void runLoadMatrix(Interpreter &in, gpu::SubgroupMmaLoadMatrixOp op) {
  const Descriptor &memref = in.memref(op.getSrcMemref());
  in.set(op, {readAll(in, memref, touchMatrix(in, op, memref, op.getType()))});
}

static void runStoreMatrix(Interpreter &in, gpu::SubgroupMmaStoreMatrixOp op) {
  const Descriptor &memref = in.memref(op.getDstMemref());
  writeAll(in, memref, touchMatrix(in, op, memref, op.getSrc().getType()),
           in.lanes(op.getSrc()));
}

static void runConstantMatrix(Interpreter &in,
                              gpu::SubgroupMmaConstantMatrixOp op) {
  auto type = cast<gpu::MMAMatrixType>(op.getType());
  in.set(op, {Lanes(ShapedType::getNumElements(type.getShape()),
                    in.lanes(op.getValue()).front())});
}

static void runLdMatrix(Interpreter &in, nvgpu::LdMatrixOp op) {
  const Descriptor &memref = in.memref(op.getSrcMemref());
  in.set(op, {readAll(in, memref,
                      touchRow(in, memref, op.getIndices(),
                               op.getType().getNumElements()))});
}

static void runAsyncCopy(Interpreter &in, nvgpu::DeviceAsyncCopyOp op) {
  const Descriptor &source = in.memref(op.getSrc());
  const Descriptor &target = in.memref(op.getDst());
  int64_t written = op.getDstElements().getSExtValue();
  int64_t read =
      op.getSrcElements() ? in.integer(op.getSrcElements()) : written;
  if (read < 0 || read > written)
    return in.fail(formatv("cannot copy {0} elements into {1}", read, written));
  Lanes lanes =
      readAll(in, source, touchRow(in, source, op.getSrcIndices(), read));
  Type element = target.buffer->elementType;
  lanes.resize(written * laneCount(element),
               APInt::getZero(laneWidth(element)));
  writeAll(in, target, touchRow(in, target, op.getDstIndices(), written),
           lanes);
  in.set(op, {});
}

void defineGPU(Semantics &semantics) {
  semantics.dialects.insert<gpu::GPUDialect, nvgpu::NVGPUDialect>();
  semantics.define(runLoadMatrix);
  semantics.define(runStoreMatrix);
  semantics.define(runConstantMatrix);
  semantics.define(runLdMatrix);
  semantics.define(runAsyncCopy);
}

} // namespace lens::differential
