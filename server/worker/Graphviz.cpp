#include "server/worker/Graphviz.h"
#include "server/worker/CapturedOutput.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include <sys/mman.h>
#include <unistd.h>

namespace lens {

Expected<std::string> runGraphviz(StringRef dot, StringRef format) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program)
    return createStringError(
        "Graphviz's 'dot' is not on the PATH. Install the package graphviz");

  // Files in memory leave nothing behind when the worker is killed.
  int input = memfd_create("graph", 0);
  int output = memfd_create("drawing", 0);
  llvm::scope_exit closeFiles([&] {
    close(input);
    close(output);
  });
  if (input < 0 || output < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  llvm::raw_fd_ostream(input, /*shouldClose=*/false) << dot;
  std::string inputPath = formatv("/proc/self/fd/{0}", input);
  std::string outputPath = formatv("/proc/self/fd/{0}", output);

  std::string formatFlag = "-T" + format.str();
  if (llvm::sys::ExecuteAndWait(*program, {"dot", formatFlag}, std::nullopt,
                                {inputPath, outputPath, std::nullopt}) != 0)
    return createStringError(
        "Graphviz could not draw the graph. " +
        StringRef(takeCapturedOutput(STDERR_FILENO)).trim());
  auto drawing = llvm::MemoryBuffer::getFile(outputPath);
  if (!drawing)
    return llvm::errorCodeToError(drawing.getError());
  return (*drawing)->getBuffer().str();
}

} // namespace lens
