#include "lib/Document/Context.h"
#include "lib/Document/BoundsModels.h"
#include "lib/Passes/MemoryAccess/Interfaces.h"
#include "lib/Passes/Passes.h"
#include "lib/Syntax/Dependencies.h"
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

mlir::DialectRegistry &addedDialects() {
  static mlir::DialectRegistry added;
  return added;
}

mlir::DialectRegistry &allDialects() {
  static mlir::DialectRegistry all = [] {
    mlir::DialectRegistry everything;
    registerEverything(everything);
    addedDialects().appendTo(everything);
    return everything;
  }();
  return all;
}

static std::unique_ptr<mlir::MLIRContext>
createWith(mlir::DialectRegistry models) {
  allDialects().appendTo(models);
  auto context = std::make_unique<mlir::MLIRContext>(
      models, mlir::MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  return context;
}

std::unique_ptr<mlir::MLIRContext> createContext() {
  return createWith(mlir::DialectRegistry());
}

static std::unique_ptr<mlir::MLIRContext> createContextForQuestions() {
  mlir::DialectRegistry models;
  registerMemRefBoundsModels(models);
  registerMemoryAccessModels(models);
  return createWith(std::move(models));
}

std::shared_ptr<mlir::MLIRContext> contextFor(StringRef text) {
  if (hasDependency(text, Dependency::Context))
    return createContextForQuestions();
  static const std::shared_ptr<mlir::MLIRContext> shared =
      createContextForQuestions();
  return shared;
}

} // namespace lens
