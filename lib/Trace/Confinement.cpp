#include "lib/Trace/Confinement.h"
#include "lib/Pipeline/OutsideEffects.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace lens {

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
