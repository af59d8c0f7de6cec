// Reads the stack that LLVM's signal handler prints in a tool.

#ifndef LENS_TOOL_STACKDUMP_H
#define LENS_TOOL_STACKDUMP_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Takes the dump out of `output`, and gives it as `describeStack` does. The
/// dump may be with or without the help of `llvm-symbolizer`.
std::vector<std::string> extractStackDump(std::string &output);

} // namespace lens

#endif
