// Decides which threads of the simulator may go on.

#include "test/differential/Warp/Simulator.h"
#include <random>

using namespace mlir;

namespace lens::differential {

constexpr size_t stackBytes = 1 << 18;
constexpr size_t halfWave = 32;

void Simulator::run(Region &kernel, ArrayRef<Datum> arguments,
                    LaneOrder order) {
  Operation *function = kernel.getParentOp();
  readDevice(function);
  // A context can start only in a function without captures.
  static std::function<void()> runThread;
  runThread = [&] {
    Data own(arguments);
    if (!isa<gpu::GPUFuncOp>(function) && !function->hasAttr("lens.block"))
      own.front() = Datum::index(running);
    runningLane().call(kernel, own);
    threads[running].waitsAt = nullptr;
  };
  for (Thread &thread : threads) {
    thread.stack = std::make_unique_for_overwrite<char[]>(stackBytes);
    getcontext(&thread.context);
    thread.context.uc_stack = {.ss_sp = thread.stack.get(),
                               .ss_size = stackBytes};
    thread.context.uc_link = &scheduler;
    makecontext(&thread.context, [] { runThread(); }, 0);
  }

  auto turns = llvm::to_vector(llvm::seq(threads.size()));
  if (order == LaneOrder::Descending)
    std::ranges::reverse(turns);
  std::mt19937 engine(threads.size());
  // One group goes on in each round, so a warp can get far ahead of the others.
  do {
    if (order == LaneOrder::Shuffled)
      llvm::shuffle(turns.begin(), turns.end(), engine);
    for (size_t turn : turns) {
      if (!std::exchange(threads[turn].isReady, false))
        continue;
      running = turn;
      swapcontext(&scheduler, &threads[turn].context);
      if (runningLane().failed()) {
        firstFault = formatv("thread {0}: {1}", turn, runningLane().fault());
        return;
      }
    }
  } while (firstFault.empty() &&
           llvm::any_of(turns, [&](size_t turn) { return release(turn); }));

  for (const Thread &thread : threads)
    if (Operation *op = thread.waitsAt; op && firstFault.empty())
      firstFault = formatv("only some threads reach the {0} on line {1}",
                           op->getName(), lineOf(op->getLoc()));
}

void Simulator::waitAt(Operation *op) {
  threads[running].waitsAt = op;
  swapcontext(&threads[running].context, &scheduler);
}

bool Simulator::allWaitWith(size_t thread, Group group) const {
  const Thread &own = threads[thread];
  return llvm::all_of(group, [&](size_t other) {
    return other < threads.size() && threads[other].waitsAt == own.waitsAt &&
           threads[other].calls == own.calls;
  });
}

bool Simulator::release(size_t thread) {
  Operation *op = threads[thread].waitsAt;
  if (!op)
    return false;
  if (isa<gpu::ShuffleOp>(op))
    return releaseShuffle(thread);
  if (auto warp = dyn_cast<gpu::WarpExecuteOnLane0Op>(op))
    return releaseWarp(thread, warp.getWarpSize());
  if (thread > 0 || !allWaitWith(thread, llvm::seq(threads.size())))
    return false;
  races.passBarrier();
  for (Thread &each : threads)
    each.isReady = true;
  return true;
}

bool Simulator::releaseWarp(size_t thread, size_t warpSize) {
  Group warp = llvm::seq(thread, thread + warpSize);
  if (thread % warpSize != 0 || !allWaitWith(thread, warp))
    return false;
  for (size_t member : warp) {
    threads[member].isReady = true;
    ++threads[member].access.meetings;
    threads[member].access.warpSize = warpSize;
  }
  return true;
}

bool Simulator::releaseShuffle(size_t thread) {
  size_t lane = thread % subgroupSize, first = thread - lane;
  int64_t width = threads[thread].shuffleWidth;
  if (width > int64_t(std::min(subgroupSize, threads.size() - first))) {
    firstFault = formatv("thread {0}: the shuffle on line {1} is wider than "
                         "its subgroup",
                         thread, lineOf(threads[thread].waitsAt->getLoc()));
    return false;
  }
  Group group = llvm::seq(thread, thread + 1);
  auto agrees = [&](size_t other) {
    return threads[other].shuffleWidth == width;
  };
  auto isComplete = [&](size_t from) {
    group = llvm::seq(first + from, first + width);
    return allWaitWith(thread, group) && llvm::all_of(group, agrees);
  };
  auto readsUpperHalf = [&](size_t other) {
    return threads[other].lane >= int64_t(halfWave);
  };
  // The op wants all lanes under its width. On AMD's devices, which are those
  // with 64 where nothing is stated, the upper half needs only itself.
  bool mayGo = int64_t(lane) >= width || (lane == 0 && isComplete(0)) ||
               (lane == halfWave && !isSubgroupSizeStated && !isComplete(0) &&
                isComplete(halfWave) && llvm::all_of(group, readsUpperHalf));
  if (!mayGo)
    return false;
  for (size_t member : group) {
    Thread &own = threads[member];
    own.isReady = true;
    own.received.clear();
    if (int64_t(lane) < width && own.lane >= 0 && own.lane < width)
      own.received = threads[first + own.lane].offer;
  }
  return true;
}

} // namespace lens::differential
