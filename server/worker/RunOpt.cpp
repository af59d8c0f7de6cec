#include "server/worker/RunOpt.h"
#include "lib/Document/Context.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "server/pool/MemoryFile.h"
#include "server/worker/Confinement.h"
#include "server/worker/Replies.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

namespace lens {

/// The flags are global, and the next job must find them as they were.
static void resetFlags() {
  for (auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (option->getNumOccurrences() > 0)
      option->reset();
}

static bool runDriver(ArrayRef<std::string> arguments, StringRef input,
                      raw_ostream &result) {
  MlirOptMainConfig::registerCLOptions(allDialects());
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();

  SmallVector<const char *> words = {"mlir-opt"};
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  llvm::scope_exit reset(resetFlags);
  return llvm::cl::ParseCommandLineOptions(static_cast<int>(words.size()),
                                           words.data(), "", &llvm::errs()) &&
         succeeded(MlirOptMain(
             result, llvm::MemoryBuffer::getMemBuffer(input, "<stdin>"),
             allDialects(), MlirOptMainConfig::createFromCLOptions()));
}

Error serve(const OptJob &job, const std::string &input) {
  MemoryFile output;
  if (!output.isOpen())
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  // A worker's two streams are one file.
  if (!job.mergesErrors)
    dup2(output.descriptor(), STDOUT_FILENO);
  llvm::outs().SetBuffered();
  OptJob::Reply ended;
  llvm::raw_string_ostream result(ended.result);
  Error error = runConfined([&] {
    ended.succeeded = runDriver(
        job.arguments, input,
        job.wantsResult ? static_cast<raw_ostream &>(result) : llvm::outs());
    return Error::success();
  });
  std::string printed = takeOutput();
  llvm::outs().SetUnbuffered();
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (error)
    return error;
  ended.errors = takeOutput();
  if (!ended.succeeded)
    ended.result.clear();
  reply(ended, printed);
  return Error::success();
}

} // namespace lens
