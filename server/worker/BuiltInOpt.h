// Stands in for `mlir-opt`, with the worker's dialects and passes.

#ifndef LENS_SERVER_WORKER_BUILTINOPT_H
#define LENS_SERVER_WORKER_BUILTINOPT_H

#include "lib/Support/LLVM.h"
#include "llvm/Support/Program.h"

namespace lens {

/// Runs MLIR's own driver in a copy of this process, which is far quicker than
/// starting a program. `streams` are the descriptors that become its 0, 1
/// and 2.
Expected<llvm::sys::ProcessInfo> forkOpt(ArrayRef<StringRef> arguments,
                                         std::array<int, 3> streams);

} // namespace lens

#endif
