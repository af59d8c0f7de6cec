#ifndef LENS_TRACE_CONFINEMENT_H
#define LENS_TRACE_CONFINEMENT_H

#include "lib/Support/LLVM.h"
#include <atomic>

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace lens {

/// Keeps passes from writing files or running programs, and reports an error in
/// their place. It acts as each is about to run, because another pass may start
/// it, on the word of an option or of a transform op in the IR.
class Confinement {
public:
  /// This must live as long as passes run in `context`.
  explicit Confinement(mlir::MLIRContext &context);

  bool hasRefused() const { return refused; }

private:
  std::atomic<bool> refused = false;
};

} // namespace lens

#endif
