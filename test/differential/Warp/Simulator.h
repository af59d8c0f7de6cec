#ifndef LENS_TEST_DIFFERENTIAL_WARP_SIMULATOR_H
#define LENS_TEST_DIFFERENTIAL_WARP_SIMULATOR_H

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "test/differential/Interpreter/Interpreter.h"
#include <deque>
#include <ucontext.h>

namespace lens::differential {

/// In which the lanes take their turns. A shuffled order is new in each round.
enum class LaneOrder { Ascending, Descending, Shuffled };

/// Runs a kernel on every lane of a warp. A lane goes on until it meets a
/// barrier, a shuffle or a warp op, whose region lane 0 then runs for all.
class Simulator {
public:
  /// One for each lane. `onOp` and `onAccess` are the simulator's.
  explicit Simulator(ArrayRef<Hooks> hooks);

  /// The first argument of a `func.func` is replaced with the lane id.
  void run(mlir::Region &kernel, ArrayRef<Datum> arguments, LaneOrder order);
  Interpreter &runningLane() { return lanes[running].interpreter; }
  const std::string &fault() const { return firstFault; }
  const std::string &race() const { return firstRace; }

private:
  struct Lane {
    explicit Lane(Hooks hooks) : interpreter(std::move(hooks)) {}

    Interpreter interpreter;
    ucontext_t context{};
    std::unique_ptr<char[]> stack;
    /// Null once it has returned.
    mlir::Operation *waitsAt = nullptr;
    /// What it offers to the others there.
    Data offer;
  };
  /// The lanes that have touched an element since the last barrier.
  struct Visitors {
    uint64_t readers = 0;
    uint64_t writers = 0;
  };

  bool runOp(mlir::Operation *op);
  void runShuffle(mlir::gpu::ShuffleOp op);
  void runWarpOp(mlir::gpu::WarpExecuteOnLane0Op op);
  void runSharedBuffer(mlir::Value result, const void *identity);
  void waitAt(mlir::Operation *op);
  void recordAccess(const Buffer &buffer, int64_t address, bool isWrite);

  std::deque<Lane> lanes;
  size_t running = 0;
  ucontext_t scheduler{};
  Data yielded;
  DenseMap<const void *, Descriptor> sharedBuffers;
  DenseMap<std::pair<const Buffer *, int64_t>, Visitors> visitors;
  std::string firstFault;
  std::string firstRace;
};

} // namespace lens::differential

#endif
