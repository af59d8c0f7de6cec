#include "test/differential/Warp/Simulator.h"
#include "lib/Passes/WarpDistribute/Uniformity.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

using namespace mlir;

namespace lens::differential {

Simulator::Simulator(ArrayRef<Hooks> hooks) {
  for (Hooks own : hooks) {
    own.onOp = std::bind_front(&Simulator::runOp, this);
    own.onAccess = [this](const Buffer &buffer, int64_t address, bool isWrite) {
      races.record(threads[running].access, buffer, address, isWrite);
    };
    size_t number = threads.size();
    threads.emplace_back(std::move(own)).access.thread = number;
  }
}

void Simulator::readDevice(Operation *kernel) {
  block = {std::ssize(threads), 1, 1};
  if (auto sizes = kernel->getAttrOfType<DenseI32ArrayAttr>("lens.block"))
    llvm::copy(sizes.asArrayRef().take_front(3), block.begin());
  subgroupSize = threads.size() > 32 ? 64 : 32;
  if (auto size = kernel->getAttrOfType<IntegerAttr>("lens.subgroup"))
    subgroupSize = size.getInt();
  auto entryPoint = kernel->getAttrOfType<spirv::EntryPointABIAttr>(
      spirv::getEntryPointABIAttrName());
  isSubgroupSizeStated = entryPoint && entryPoint.getSubgroupSize();
  if (isSubgroupSizeStated)
    subgroupSize = *entryPoint.getSubgroupSize();
}

std::optional<int64_t> Simulator::idOf(Operation *op) const {
  if (auto id = dyn_cast<gpu::ThreadIdOp>(op)) {
    unsigned dim = llvm::to_underlying(id.getDimension());
    return running / llvm::product_of(ArrayRef(block).take_front(dim)) %
           block[dim];
  }
  if (auto size = dyn_cast<gpu::BlockDimOp>(op))
    return block[llvm::to_underlying(size.getDimension())];
  if (isa<gpu::LaneIdOp>(op))
    return running % subgroupSize;
  if (isa<gpu::SubgroupIdOp>(op))
    return running / subgroupSize;
  if (isa<gpu::BlockIdOp>(op))
    return 0;
  return std::nullopt;
}

bool Simulator::runOp(Operation *op) {
  Thread &self = threads[running];
  self.access.isAtomic = isa<memref::AtomicRMWOp>(op);
  // A function that is called from two places has two of each barrier.
  if (auto call = dyn_cast<func::CallOp>(op)) {
    if (!symbols.lookupNearestSymbolFrom<func::FuncOp>(op, call.getCalleeAttr())
             .isExternal())
      self.calls.push_back(op);
  } else if (isa<func::ReturnOp>(op) && !self.calls.empty()) {
    self.calls.pop_back();
  }

  auto alloc = dyn_cast<memref::AllocOp>(op);
  if (isa<gpu::BarrierOp>(op))
    waitAt(op);
  else if (std::optional<int64_t> id = idOf(op))
    runningLane().set(op->getResult(0), Datum::index(*id));
  else if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
    runShuffle(shuffle);
  else if (auto region = dyn_cast<gpu::WarpExecuteOnLane0Op>(op))
    runWarpOp(region);
  else if (auto global = dyn_cast<memref::GetGlobalOp>(op))
    runSharedBuffer(global, global.getNameAttr().getAsOpaquePointer());
  else if (alloc && warp::isWorkgroupMemory(alloc.getType()))
    runSharedBuffer(alloc, op);
  else
    return false;
  return true;
}

void Simulator::runSharedBuffer(Value result, const void *identity) {
  auto type = cast<MemRefType>(result.getType());
  Descriptor &shared = sharedBuffers[identity];
  if (!shared.buffer)
    shared = {{0, Indices(type.getShape()), rowMajorStrides(type.getShape())},
              runningLane().allocate(
                  {.origin = result.getLoc(),
                   .elementType = type.getElementType(),
                   .cells = std::vector<Lanes>(type.getNumElements())})};
  runningLane().set(result, {.memref = shared});
}

void Simulator::runShuffle(gpu::ShuffleOp op) {
  Thread &self = threads[running];
  Interpreter &in = self.interpreter;
  int64_t offset = in.integer(op.getOffset()), own = running % subgroupSize;
  // In the order of the modes.
  self.lane = std::array{own ^ offset, own + offset, own - offset,
                         offset}[llvm::to_underlying(op.getMode())];
  self.shuffleWidth = in.integer(op.getWidth());
  self.offer = {in.get(op.getValue())};
  waitAt(op);
  bool isValid = !self.received.empty();
  in.set(op.getShuffleResult(),
         isValid ? self.received.front()
                 : Datum{countFrom(-999, op.getValue().getType())});
  in.set(op.getValid(), {{APInt(1, isValid)}});
}

/// The numbers of the elements of `whole` that `lane` holds. This is worked out
/// apart from the library's own description, which is under test.
static Indices elementsOf(int64_t lane, Type whole, Type share) {
  ArrayRef<int64_t> all = cast<VectorType>(whole).getShape();
  ArrayRef<int64_t> part = cast<VectorType>(share).getShape();
  Layout block{0, Indices(part), rowMajorStrides(all)};
  for (size_t dim : llvm::reverse(llvm::seq(all.size()))) {
    int64_t blocks = all[dim] / part[dim];
    block.offset += lane % blocks * part[dim] * block.strides[dim];
    lane /= blocks;
  }
  return llvm::map_to_vector<4>(
      positionsIn(part),
      [&](const Indices &position) { return block.addressOf(position); });
}

void Simulator::runWarpOp(gpu::WarpExecuteOnLane0Op op) {
  Thread &self = threads[running];
  Interpreter &in = self.interpreter;
  int64_t size = op.getWarpSize(), id = in.integer(op.getLaneid());
  if (id < 0 || id >= size)
    return in.fail(formatv("a warp has no lane {0}", id));
  self.lane = id;
  self.offer = in.getAll(op.getArgs());
  waitAt(op);
  if (id == 0) {
    auto begin = threads.begin() + (running - running % size);
    auto warp = llvm::make_range(begin, begin + size);
    Data arguments = self.offer;
    for (auto [number, argument] : llvm::enumerate(arguments)) {
      Type whole = op.getBody()->getArgument(number).getType();
      Type share = op.getArgs()[number].getType();
      if (whole == share)
        continue;
      argument.lanes.resize(laneCount(whole));
      for (const Thread &member : warp)
        for (auto [element, value] :
             llvm::zip(elementsOf(member.lane, whole, share),
                       member.offer[number].lanes))
          argument.lanes[element] = value;
    }
    Data yielded = in.run(op.getWarpRegion(), arguments);
    for (Thread &member : warp) {
      member.received = yielded;
      for (auto [own, result, inner, datum] :
           llvm::zip(member.received, op.getResults(),
                     op.getTerminator().getOperands(), yielded))
        if (result.getType() != inner.getType())
          own.lanes = llvm::map_to_vector<1>(
              elementsOf(member.lane, inner.getType(), result.getType()),
              [&](int64_t element) { return datum.lanes[element]; });
    }
  }
  waitAt(op);
  in.setAll(op.getResults(), self.received);
}

} // namespace lens::differential
