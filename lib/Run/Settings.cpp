#include "lib/Run/Settings.h"
#include "lib/Pipeline/OptCommand.h"
#include "mlir/Dialect/IRDL/IRDLLoading.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CommandLine.h"

using namespace mlir;

namespace lens {

/// New printing flags start from MLIR's own options, so these are set for a
/// moment. Passes that print IR are left with the defaults.
Expected<OpPrintingFlags> printingFlagsOf(const Pipeline &pipeline) {
  registerAsmPrinterCLOptions();
  SmallVector<llvm::cl::Option *> given;
  llvm::scope_exit reset([&] {
    for (llvm::cl::Option *option : given)
      option->reset();
  });
  for (const auto &[name, value] : pipeline.settings) {
    llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
    if (!option || classifyFlag(name) != OptFlag::Kind::Printing)
      continue;
    given.push_back(option);
    if (option->addOccurrence(0, name, value))
      return llvm::make_error<PipelineError>(
          "--" + name + " cannot be '" + value + "'", Range());
  }
  return OpPrintingFlags();
}

bool loadIRDLDialects(const Pipeline &pipeline, MLIRContext &context) {
  auto file = pipeline.settings.find("irdl-file");
  if (file == pipeline.settings.end())
    return true;
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(file->second, &context);
  return module && succeeded(irdl::loadDialects(*module));
}

} // namespace lens
