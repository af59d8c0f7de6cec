// The `expected-error` comments that `mlir-opt --verify-diagnostics` reads.

#ifndef LENS_EXPECTATIONS_EXPECTATIONS_H
#define LENS_EXPECTATIONS_EXPECTATIONS_H

#include "lib/Syntax/Diagnostic.h"

namespace lens {

/// Turns the diagnostics that a comment expects into remarks that say so.
std::vector<Diagnostic> markExpected(const Text &text,
                                     ArrayRef<Diagnostic> diagnostics);

/// The comments that would expect `diagnostic` and its notes. Empty if no
/// comment in `text` can.
std::vector<TextEdit> addExpectations(const Text &text,
                                      const Diagnostic &diagnostic);

} // namespace lens

#endif
