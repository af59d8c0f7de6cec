#include "server/main/RunCommand.h"
#include "lib/Support/Strings.h"
#include "server/cli/Console.h"
#include "server/worker/WorkerMain.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <malloc.h>

namespace lens {

/// Each version of a large file takes arrays of many megabytes, which then
/// replace those of the last. Fresh pages from the kernel cost as much as
/// filling them.
static void keepFreedMemory() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

int runCommand(Arguments arguments) {
  // A worker's socket must not take the place of a stream that was closed.
  if (llvm::sys::Process::FixupStandardFileDescriptors())
    return exitFailed;
  // If our parent has ignored this, no child's exit status could be had.
  std::signal(SIGCHLD, SIG_DFL);
  keepFreedMemory();
  if (arguments.size() < 2 || StringRef(arguments[1]).starts_with("-"))
    return runServeCommand(arguments);

  StringRef command = arguments[1];
  if (command == "trace")
    return runTraceCommand(arguments.drop_front());
  if (command == "test")
    return runTestCommand(arguments.drop_front());
  if (command == "bounds")
    return runBoundsCommand(arguments.drop_front());
  if (command == "view")
    return runViewCommand(arguments.drop_front());
  if (command == "graph")
    return runGraphCommand(arguments.drop_front());
  if (command == "worker")
    return runWorker(arguments.drop_front(2));
  if (command.contains('.'))
    return wrongUsage(
        "a command must come before the file, as in: mlir-lens view " +
        command);
  return wrongUsage(
      "unknown command '" + command + "'." +
      suggestNearest(command, {"trace", "test", "bounds", "view", "graph"}));
}

} // namespace lens
