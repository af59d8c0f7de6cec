#include "server/worker/Graphviz.h"
#include "server/pool/CapturedOutput.h"
#include "server/pool/MemoryFile.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace lens {

Expected<std::string> runGraphviz(StringRef dot, StringRef format) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("dot");
  if (!program)
    return createStringError(
        "Graphviz's 'dot' is not on the PATH. Install the package graphviz");

  MemoryFile input(dot);
  MemoryFile output;
  if (!input.isOpen() || !output.isOpen())
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());

  std::string formatFlag = "-T" + format.str();
  if (llvm::sys::ExecuteAndWait(*program, {"dot", formatFlag}, std::nullopt,
                                {input.path(), output.path(), std::nullopt}) !=
      0)
    return createStringError(
        "Graphviz could not draw the graph. " +
        StringRef(takeCapturedOutput(STDERR_FILENO)).trim());
  auto drawing = llvm::MemoryBuffer::getFile(output.path());
  if (!drawing)
    return llvm::errorCodeToError(drawing.getError());
  return (*drawing)->getBuffer().str();
}

} // namespace lens
