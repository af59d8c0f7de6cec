// One execution. It goes on after undefined behaviour, so that one mistake does
// not hide the next.

#ifndef LENS_TEST_SOUNDNESS_RUN_H
#define LENS_TEST_SOUNDNESS_RUN_H

#include "test/differential/Interpreter/Interpreter.h"
#include "test/soundness/Random.h"
#include "llvm/ADT/SetVector.h"

namespace lens::soundness {

struct Run {
  /// It had no undefined behaviour but `badAccesses`, and came to its end.
  bool finished = false;
  bool wasCutShort = false;
  /// It loaded from memory, which has no contents, or ran as one of many
  /// threads.
  bool wasRandom = false;
  int64_t steps = 0;
  /// In the order in which they first went out of bounds.
  llvm::SetVector<mlir::Operation *> badAccesses;

  bool isDefined() const { return finished && badAccesses.empty(); }
};

using Watcher =
    function_ref<void(mlir::Operation *, const differential::Interpreter &)>;

/// Calls `beforeOp` for each op that runs, up to `stepLimit` of them.
Run execute(mlir::Region &body, ArrayRef<differential::Datum> arguments,
            int64_t stepLimit, Random &random, Watcher beforeOp = {});

} // namespace lens::soundness

#endif
