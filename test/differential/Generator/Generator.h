// Makes programs that access memory through views, without undefined behaviour.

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

Program generateProgram(mlir::MLIRContext &context, uint64_t seed);

/// What a few hundred programs must have shown between them.
ArrayRef<StringLiteral> promisedFeatures();

} // namespace lens::differential

#endif
