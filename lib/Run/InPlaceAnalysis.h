// Reads the annotations that `one-shot-bufferize` leaves with
// `test-analysis-only` and `print-conflicts`.

#ifndef LENS_RUN_INPLACEANALYSIS_H
#define LENS_RUN_INPLACEANALYSIS_H

#include "lib/Trace/BufferCause.h"
#include "mlir/IR/Operation.h"

namespace lens {

/// An operand that is given a buffer of its own.
struct OutOfPlace {
  mlir::OpOperand *operand = nullptr;
  BufferReason reason = BufferReason::Unknown;
  /// As the reason needs them.
  mlir::OpOperand *write = nullptr;
  mlir::OpOperand *read = nullptr;
  mlir::Value readOnly;
};

/// In the order of each op's operands. `isAnalysed` tells whether the pass was
/// allowed to analyse an op.
std::vector<OutOfPlace>
readInPlaceAnalysis(mlir::Operation *annotated,
                    function_ref<bool(mlir::Operation *)> isAnalysed);

} // namespace lens

#endif
