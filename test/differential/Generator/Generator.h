// Generated programs, which have no undefined behaviour.

#ifndef LENS_TEST_DIFFERENTIAL_GENERATOR_GENERATOR_H
#define LENS_TEST_DIFFERENTIAL_GENERATOR_GENERATOR_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/MLIRContext.h"
#include <set>

namespace lens::differential {

struct Program {
  /// A module with one op on each line. `@main` takes no arguments, and calls
  /// the functions without a body that Execution.h describes.
  std::string text;
  std::set<std::string> features;
};

/// One that accesses memory through views.
Program generateAccesses(mlir::MLIRContext &context, uint64_t seed);
ArrayRef<StringLiteral> featuresOfAccesses();

} // namespace lens::differential

#endif
