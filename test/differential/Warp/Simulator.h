#ifndef LENS_TEST_DIFFERENTIAL_WARP_SIMULATOR_H
#define LENS_TEST_DIFFERENTIAL_WARP_SIMULATOR_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "test/differential/Interpreter/Interpreter.h"
#include "test/differential/Warp/Races.h"
#include <deque>
#include <ucontext.h>

namespace lens::differential {

/// In which the threads take their turns. A shuffled order is new in each
/// round.
enum class LaneOrder { Ascending, Descending, Shuffled };

/// Runs a kernel on every thread of a workgroup. A thread goes on until it must
/// wait: at a barrier for the workgroup, at a shuffle for its subgroup, and at
/// a warp op for its warp, whose lane 0 then runs the region.
///
/// The kernel's attributes describe the device. `lens.block` has the three
/// sizes of the block. Without it there is one row, and the first argument of a
/// `func.func` is replaced with the thread id. `lens.subgroup` is a size that
/// no pass is told, unlike that of `spirv.entry_point_abi`.
class Simulator {
public:
  /// One for each thread. `onOp` and `onAccess` are the simulator's.
  explicit Simulator(ArrayRef<Hooks> hooks);

  void run(mlir::Region &kernel, ArrayRef<Datum> arguments, LaneOrder order);
  Interpreter &runningLane() { return threads[running].interpreter; }
  const std::string &fault() const { return firstFault; }
  const std::string &race() const { return races.firstRace(); }

private:
  struct Thread {
    explicit Thread(Hooks hooks) : interpreter(std::move(hooks)) {}

    Interpreter interpreter;
    ucontext_t context{};
    std::unique_ptr<char[]> stack;
    bool isReady = true;
    /// Null once it has returned.
    mlir::Operation *waitsAt = nullptr;
    SmallVector<mlir::Operation *, 2> calls;
    /// What it offers to the others there, and what it is given.
    Data offer;
    Data received;
    /// Its lane id at a warp op, or the lane that it reads at a shuffle.
    int64_t lane = 0;
    int64_t shuffleWidth = 0;
    Access access{};
  };
  using Group = llvm::iota_range<size_t>;

  // Scheduler.cpp
  void waitAt(mlir::Operation *op);
  bool allWaitWith(size_t thread, Group group) const;
  /// These let the threads go on that `thread` waits for, if all have come.
  bool release(size_t thread);
  bool releaseWarp(size_t thread, size_t warpSize);
  bool releaseShuffle(size_t thread);

  // Simulator.cpp
  void readDevice(mlir::Operation *kernel);
  bool runOp(mlir::Operation *op);
  std::optional<int64_t> idOf(mlir::Operation *op) const;
  void runShuffle(mlir::gpu::ShuffleOp op);
  void runWarpOp(mlir::gpu::WarpExecuteOnLane0Op op);
  void runSharedBuffer(mlir::Value result, const void *identity);

  std::deque<Thread> threads;
  size_t running = 0;
  ucontext_t scheduler{};
  std::array<int64_t, 3> block{};
  size_t subgroupSize = 0;
  bool isSubgroupSizeStated = false;
  DenseMap<const void *, Descriptor> sharedBuffers;
  mlir::SymbolTableCollection symbols;
  RaceDetector races;
  std::string firstFault;
};

} // namespace lens::differential

#endif
