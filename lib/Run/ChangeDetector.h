#ifndef LENS_RUN_CHANGEDETECTOR_H
#define LENS_RUN_CHANGEDETECTOR_H

#include "lib/Trace/Step.h"
#include "mlir/IR/Operation.h"

namespace lens {

/// Notices changes that no hook reports, such as a new attribute or a moved op.
/// Each look takes time in proportion to the op, so it gives up on a pass that
/// would need too many.
class ChangeDetector {
public:
  explicit ChangeDetector(mlir::Operation *op) : op(op) {
    constexpr size_t looksAtAnySize = 8;
    constexpr size_t furtherOps = 1'000'000;
    size_t size = 0;
    op->walk([&](mlir::Operation *) { ++size; });
    looksLeft = looksAtAnySize + furtherOps / size;
    look();
  }

  /// Whether the op is as it was at the last look.
  StepStatus look() {
    if (looksLeft == 0)
      return StepStatus::Unknown;
    --looksLeft;
    mlir::OperationFingerPrint current(op);
    return std::exchange(last, current) == current ? StepStatus::Unchanged
                                                   : StepStatus::Changed;
  }

private:
  mlir::Operation *op;
  std::optional<mlir::OperationFingerPrint> last;
  size_t looksLeft = 0;
};

} // namespace lens

#endif
