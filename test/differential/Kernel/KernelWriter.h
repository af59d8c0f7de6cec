#ifndef LENS_TEST_DIFFERENTIAL_KERNEL_KERNELWRITER_H
#define LENS_TEST_DIFFERENTIAL_KERNEL_KERNELWRITER_H

#include "test/differential/Generator/Generator.h"

namespace lens::differential {

/// A module with a target and one kernel, whose invocations take the elements
/// of a buffer in turn. Its result does not depend on their order.
Program generateKernel(mlir::MLIRContext &context, uint64_t seed);
ArrayRef<StringLiteral> featuresOfKernels();

} // namespace lens::differential

#endif
