#include "lib/Trace/Confinement.h"
#include "lib/Support/LLVM.h"
#include "mlir/Pass/Pass.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace lens {

/// What a pass may do outside of the IR; or nothing.
static StringRef outsideEffectOf(StringRef pass) {
  return llvm::StringSwitch<StringRef>(pass)
      .Case("snapshot-op-locations", "write a file")
      .Case("gpu-module-to-binary", "run other programs")
      .Case("transform-preload-library", "load a script")
      .Default("");
}

Confinement::Confinement(MLIRContext &context) {
  context.registerActionHandler([this](function_ref<void()> proceed,
                                       const tracing::Action &action) {
    const auto *run = dyn_cast<PassExecutionAction>(&action);
    StringRef effect = run ? outsideEffectOf(run->getPass().getArgument()) : "";
    if (effect.empty())
      return proceed();
    refused = true;
    emitError(UnknownLoc::get(run->getOp()->getContext()))
        << "'" << run->getPass().getArgument() << "' may " << effect
        << ", so it is not run on a file's word. To run it, give the pipeline "
           "yourself";
  });
}

} // namespace lens
