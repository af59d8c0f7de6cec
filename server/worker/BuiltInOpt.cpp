#include "server/worker/BuiltInOpt.h"
#include "lib/Document/Context.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "server/pool/Channel.h"
#include <unistd.h>

namespace lens {

[[noreturn]] static void runOpt(ArrayRef<StringRef> arguments,
                                mlir::DialectRegistry &registry) {
  std::string name = "mlir-opt";
  std::vector<std::string> words(arguments.begin(), arguments.end());
  std::vector<char *> argv = {name.data()};
  for (std::string &word : words)
    argv.push_back(word.data());
  // After a crash, it would start a symbolizer, and be stopped for that.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/1);
  llvm::outs().SetBuffered();
  int status = mlir::asMainReturnCode(mlir::MlirOptMain(
      static_cast<int>(argv.size()), argv.data(), name, registry));
  llvm::outs().flush();
  std::fflush(stdout);
  std::_Exit(status);
}

Expected<llvm::sys::ProcessInfo> forkOpt(ArrayRef<StringRef> arguments,
                                         std::array<int, 3> streams) {
  // Each copy would have to make a flag of each pass again.
  mlir::MlirOptMainConfig::registerCLOptions(allDialects());
  llvm::sys::ProcessInfo process;
  process.Process = process.Pid = fork();
  if (process.Pid < 0)
    return llvm::errorCodeToError(llvm::errnoAsErrorCode());
  if (process.Pid > 0)
    return process;
  for (auto [standard, descriptor] : llvm::enumerate(streams))
    dup2(descriptor, static_cast<int>(standard));
  close(workerSocket);
  runOpt(arguments, allDialects());
}

} // namespace lens
