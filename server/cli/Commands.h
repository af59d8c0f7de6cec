// The commands of `mlir-lens`. Each takes its own name as the first argument,
// and gives the exit status.

#ifndef LENS_SERVER_CLI_COMMANDS_H
#define LENS_SERVER_CLI_COMMANDS_H

#include "lib/Support/LLVM.h"

namespace lens {

using Arguments = ArrayRef<const char *>;

constexpr int exitDone = 0;
constexpr int exitFailed = 1;
constexpr int exitWrongUsage = 2;

int runServeCommand(Arguments arguments);
int runTraceCommand(Arguments arguments);
int runTestCommand(Arguments arguments);
int runBoundsCommand(Arguments arguments);
int runViewCommand(Arguments arguments);
int runGraphCommand(Arguments arguments);

} // namespace lens

#endif
