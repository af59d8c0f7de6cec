// A kind of pass, with the programs that try it and the way to judge it.

#ifndef LENS_TEST_DIFFERENTIAL_FAMILY_H
#define LENS_TEST_DIFFERENTIAL_FAMILY_H

#include "test/differential/Generator/Generator.h"
#include "test/differential/Outcome.h"

namespace lens::differential {

struct Family {
  Program (*generate)(mlir::MLIRContext &context, uint64_t seed);
  /// What a few hundred programs must have shown between them.
  ArrayRef<StringLiteral> promisedFeatures;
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
