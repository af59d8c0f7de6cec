// The ops whose bodies run at many points, `gpu.launch` and `linalg.generic`,
// and those that ask for the point. A run visits only a few points.

#ifndef LENS_TEST_SOUNDNESS_KERNELS_H
#define LENS_TEST_SOUNDNESS_KERNELS_H

#include "test/differential/Interpreter/Interpreter.h"
#include "test/soundness/Random.h"

namespace lens::soundness {

class Kernels {
public:
  Kernels(mlir::Operation *function, differential::Interpreter &in,
          Random &random)
      : function(function), in(in), random(random) {}

  /// Gives whether `op` is one of these.
  bool run(mlir::Operation *op);

private:
  struct Axis {
    int64_t id;
    int64_t size;
  };
  /// The x, y and z of the grid, the block and the cluster, then the subgroup.
  using Thread = SmallVector<Axis, 10>;

  Axis someAxis(int64_t size) { return {random.position(size), size}; }
  /// Outside of a launch, it is any that the function's known sizes allow.
  const Thread &currentThread();
  void runLaunch(mlir::Operation *op);
  void runId(mlir::Operation *op);
  void runRegister(mlir::Operation *op);
  void runGeneric(mlir::Operation *op);

  mlir::Operation *function;
  differential::Interpreter &in;
  Random &random;
  Thread thread;
  /// Of the innermost `linalg.generic`.
  differential::Indices point;
};

} // namespace lens::soundness

#endif
