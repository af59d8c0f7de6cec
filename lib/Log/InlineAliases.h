#ifndef LENS_LOG_INLINEALIASES_H
#define LENS_LOG_INLINEALIASES_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Printed IR as `--mlir-print-local-scope` would have it, which is how single
/// functions are dumped. An alias for a very long text stays.
std::string inlineAliases(std::string ir);

} // namespace lens

#endif
