// A kind of pass, with its program generator and its comparison.

#ifndef LENS_TEST_DIFFERENTIAL_FAMILY_H
#define LENS_TEST_DIFFERENTIAL_FAMILY_H

#include "test/differential/Generator/Generator.h"
#include "test/differential/Outcome.h"

namespace lens::differential {

struct Family {
  Program (*generate)(mlir::MLIRContext &context, uint64_t seed);
  /// The features that a few hundred programs together must cover.
  ArrayRef<StringLiteral> requiredFeatures;
  /// Both modules are valid.
  Outcome (*compare)(mlir::ModuleOp before, mlir::ModuleOp after);
  /// For a pass that may fail: judges that it did, with that error.
  Outcome (*judgeRefusal)(mlir::ModuleOp before, StringRef error) = nullptr;
};

Family foldingFamily();
Family flatteningFamily();
Family warpFamily();
Family kernelFamily();

} // namespace lens::differential

#endif
