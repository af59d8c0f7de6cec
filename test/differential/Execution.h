// Runs a program, and records all that a pass must leave as it was.

#ifndef LENS_TEST_DIFFERENTIAL_EXECUTION_H
#define LENS_TEST_DIFFERENTIAL_EXECUTION_H

#include "mlir/IR/BuiltinOps.h"
#include "test/differential/Warp/Simulator.h"

namespace lens::differential {

struct Execution {
  /// What was observed, printed or touched, in order.
  std::vector<std::string> events;
  /// The buffers that were written to.
  std::vector<std::shared_ptr<Buffer>> memory;
  /// Empty unless the run stopped early.
  std::string fault;
  /// Describes two accesses by different lanes that no barrier divides, if any.
  std::string race;
};

/// Runs `@main`. A function without a body is known by how its name starts:
/// `@fill` numbers the elements of a memref, `@fresh` returns a new negative
/// value, and `@observe` records its argument. A call with the attribute
/// `lens.lanes` runs on that many threads, in the `Simulator`.
Execution execute(mlir::ModuleOp module,
                  LaneOrder order = LaneOrder::Ascending);

/// Describes the first difference in events or memory. Empty if there is none.
std::string findDifference(const Execution &expected, const Execution &actual);

} // namespace lens::differential

#endif
