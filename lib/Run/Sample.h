// Cuts a large module down to one that is quick to try passes on.

#ifndef LENS_RUN_SAMPLE_H
#define LENS_RUN_SAMPLE_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Prints a module that has the same kinds of ops, on the same kinds of types,
/// but few of each. It computes something else. Only a `func.func` that nothing
/// refers to is cut: what it loses becomes its arguments and results.
Expected<std::string> printSample(const std::string &text);

} // namespace lens

#endif
