#include "lib/Trace/Confinement.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace lens {

/// What passes may do outside of the IR.
constexpr std::array<std::pair<StringRef, StringRef>, 3> outsideEffects = {{
    {"snapshot-op-locations", "write a file"},
    {"gpu-module-to-binary", "run other programs"},
    {"transform-preload-library", "load a script"},
}};

static StringRef outsideEffectOf(StringRef pass) {
  for (auto [name, effect] : outsideEffects)
    if (name == pass)
      return effect;
  return "";
}

bool mayActOutside(StringRef pipeline) {
  return llvm::any_of(llvm::make_first_range(outsideEffects),
                      [&](StringRef pass) { return pipeline.contains(pass); });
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
