// Limits the passes that the user has not asked to run.

#ifndef LENS_SERVER_WORKER_CONFINEMENT_H
#define LENS_SERVER_WORKER_CONFINEMENT_H

#include "lib/Support/LLVM.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

/// Runs passes of this process in a sandbox, with a scratch folder. The worker
/// is ended as soon as one tries to act outside.
Error runConfined(function_ref<Error()> passes);

/// Tells a user's tool, whose passes are confined as ours are, from the scripts
/// and launchers around it, which have to start programs.
class ToolFinder {
public:
  /// Whether the code of a process includes MLIR's pass manager.
  bool isTool(pid_t process);

private:
  llvm::StringMap<bool> hasPassManager;
};

} // namespace lens

#endif
