#ifndef LENS_RUN_PRINTEDIR_H
#define LENS_RUN_PRINTEDIR_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/AsmState.h"

namespace lens {

struct PrintedOp {
  mlir::Operation *op;
  unsigned line;
};

/// Text as `mlir-opt` prints it, and the ops that start its lines, in order.
struct PrintedIR {
  std::string text;
  std::vector<PrintedOp> ops;
};

PrintedIR printIR(mlir::Operation *root, const mlir::OpPrintingFlags &flags,
                  mlir::FallbackAsmResourceMap *resources = nullptr);

} // namespace lens

#endif
