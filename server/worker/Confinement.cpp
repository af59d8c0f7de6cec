#include "server/worker/Confinement.h"
#include "lib/Run/RunningPass.h"
#include "lib/Support/Strings.h"
#include "server/worker/Replies.h"
#include "server/worker/Sandbox.h"
#include "server/worker/ScratchFolder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fstream>

namespace lens {

static bool refuse(const OutsideCall &call) {
  Termination termination = Termination::refused(call.describe());
  if (StringRef inner = runningInnerPass(); !inner.empty())
    termination.text = formatv("ran '{0}', which {1}", inner, termination.text);
  awaitEnd(termination);
}

Error runConfined(function_ref<Error()> passes) {
  return runInSandbox(ScratchFolder().path, passes, refuse);
}

/// Every tool that we accept has this flag.
static bool definesDumpFlag(StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return file && findFast((*file)->getBuffer(), "mlir-print-ir-after-all") !=
                     StringRef::npos;
}

bool ToolFinder::isTool(pid_t process) {
  // Until it has started the program, our child is a copy of this worker.
  if (llvm::sys::fs::equivalent(formatv("/proc/{0}/exe", process),
                                "/proc/self/exe"))
    return false;
  std::ifstream maps(formatv("/proc/{0}/maps", process).str());
  for (std::string line; std::getline(maps, line);) {
    StringRef path = StringRef(line).substr(line.find('/'));
    if (path.empty() || line.find(" r-xp ") == std::string::npos)
      continue;
    // A tool that is being rebuilt can no longer be read.
    if (path.ends_with(" (deleted)"))
      return true;
    auto [known, isNew] = hasPassManager.try_emplace(path);
    if (isNew)
      known->second = definesDumpFlag(path);
    if (known->second)
      return true;
  }
  return false;
}

} // namespace lens
