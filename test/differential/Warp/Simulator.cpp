#include "test/differential/Warp/Simulator.h"
#include "lib/Passes/WarpDistribute/Uniformity.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include <random>

using namespace mlir;

namespace lens::differential {

constexpr size_t stackBytes = 1 << 18;

Simulator::Simulator(ArrayRef<Hooks> hooks) {
  for (Hooks own : hooks) {
    own.onOp = std::bind_front(&Simulator::runOp, this);
    own.onAccess = std::bind_front(&Simulator::recordAccess, this);
    lanes.emplace_back(std::move(own));
  }
}

void Simulator::run(Region &kernel, ArrayRef<Datum> arguments,
                    LaneOrder order) {
  // A context can start only in a function without captures.
  static std::function<void()> runLane;
  runLane = [&] {
    Data own(arguments);
    if (!isa<gpu::GPUFuncOp>(kernel.getParentOp()))
      own.front() = Datum::index(running);
    runningLane().call(kernel, own);
    lanes[running].waitsAt = nullptr;
  };
  for (Lane &lane : lanes) {
    lane.stack = std::make_unique_for_overwrite<char[]>(stackBytes);
    getcontext(&lane.context);
    lane.context.uc_stack = {.ss_sp = lane.stack.get(), .ss_size = stackBytes};
    lane.context.uc_link = &scheduler;
    makecontext(&lane.context, [] { runLane(); }, 0);
  }

  auto turns = llvm::to_vector(llvm::seq(lanes.size()));
  if (order == LaneOrder::Descending)
    std::ranges::reverse(turns);
  std::mt19937 engine(lanes.size());
  do {
    if (order == LaneOrder::Shuffled)
      llvm::shuffle(turns.begin(), turns.end(), engine);
    for (size_t turn : turns) {
      running = turn;
      swapcontext(&scheduler, &lanes[turn].context);
      if (runningLane().failed()) {
        firstFault = formatv("lane {0}: {1}", turn, runningLane().fault());
        return;
      }
    }
    Operation *meeting = lanes.front().waitsAt;
    if (llvm::any_of(lanes,
                     [&](Lane &lane) { return lane.waitsAt != meeting; })) {
      firstFault = "only some lanes reach a barrier, a shuffle or a warp op";
      return;
    }
    // A shuffle does not order memory.
    if (!isa_and_present<gpu::ShuffleOp>(meeting))
      visitors.clear();
  } while (lanes.front().waitsAt);
}

void Simulator::waitAt(Operation *op) {
  lanes[running].waitsAt = op;
  swapcontext(&lanes[running].context, &scheduler);
}

void Simulator::recordAccess(const Buffer &buffer, int64_t address,
                             bool isWrite) {
  uint64_t self = uint64_t(1) << running;
  Visitors &earlier = visitors[{&buffer, address}];
  uint64_t rivals = (earlier.writers | (isWrite ? earlier.readers : 0)) & ~self;
  if (rivals && firstRace.empty())
    firstRace = formatv("lanes {0} and {1} race for element {2} of the buffer "
                        "from line {3}",
                        std::countr_zero(rivals), running, address,
                        lineOf(buffer.origin));
  (isWrite ? earlier.writers : earlier.readers) |= self;
}

bool Simulator::runOp(Operation *op) {
  auto alloc = dyn_cast<memref::AllocOp>(op);
  if (isa<gpu::BarrierOp>(op))
    waitAt(op);
  else if (isa<gpu::BlockIdOp>(op))
    runningLane().set(op->getResult(0), Datum::index(0));
  else if (isa<gpu::LaneIdOp, gpu::ThreadIdOp>(op))
    runningLane().set(op->getResult(0), Datum::index(running));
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
  Interpreter &in = runningLane();
  int64_t offset = in.integer(op.getOffset()), self = running;
  // In the order of the modes.
  int64_t source = std::array{self ^ offset, self + offset, self - offset,
                              offset}[llvm::to_underlying(op.getMode())];
  bool isValid = source >= 0 && source < std::ssize(lanes) &&
                 std::max(source, self) < in.integer(op.getWidth());
  lanes[running].offer = {in.get(op.getValue())};
  waitAt(op);
  in.set(op.getShuffleResult(),
         isValid ? lanes[source].offer.front()
                 : Datum{countFrom(-999, op.getValue().getType())});
  in.set(op.getValid(), {{APInt(1, isValid)}});
  waitAt(op);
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
  Interpreter &in = runningLane();
  lanes[running].offer = in.getAll(op.getArgs());
  waitAt(op);
  if (running == 0) {
    Data arguments = lanes.front().offer;
    for (auto [number, argument] : llvm::enumerate(arguments)) {
      Type whole = op.getBody()->getArgument(number).getType();
      Type share = op.getArgs()[number].getType();
      if (whole == share)
        continue;
      argument.lanes.resize(laneCount(whole));
      for (auto [id, lane] : llvm::enumerate(lanes))
        for (auto [element, value] :
             llvm::zip(elementsOf(id, whole, share), lane.offer[number].lanes))
          argument.lanes[element] = value;
    }
    yielded = in.run(op.getWarpRegion(), arguments);
  }
  waitAt(op);
  for (auto [result, inner, datum] :
       llvm::zip(op.getResults(), op.getTerminator().getOperands(), yielded)) {
    Datum own = datum;
    if (result.getType() != inner.getType())
      own.lanes = llvm::map_to_vector<1>(
          elementsOf(running, inner.getType(), result.getType()),
          [&](int64_t element) { return datum.lanes[element]; });
    in.set(result, std::move(own));
  }
}

} // namespace lens::differential
