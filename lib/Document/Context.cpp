#include "lib/Document/Context.h"
#include "lib/Passes/Passes.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

namespace lens {

void registerEverything(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllGPUToLLVMIRTranslations(registry);
  mlir::registerAllPasses();
  registerLensPasses();
}

std::unique_ptr<mlir::MLIRContext> createContext() {
  static const mlir::DialectRegistry registry = [] {
    mlir::DialectRegistry everything;
    registerEverything(everything);
    return everything;
  }();
  auto context = std::make_unique<mlir::MLIRContext>(
      registry, mlir::MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  return context;
}

std::shared_ptr<mlir::MLIRContext> contextFor(StringRef text) {
  // A context remembers the body of a named struct, and the names of resources.
  for (StringRef stateful : {"struct<", "dense_resource", "{-#"})
    if (text.contains(stateful))
      return createContext();
  static const std::shared_ptr<mlir::MLIRContext> shared = createContext();
  return shared;
}

} // namespace lens
