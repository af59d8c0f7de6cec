#include "lib/Run/Trial.h"
#include "lib/Run/Schedule.h"
#include "lib/Trace/PassEffect.h"

using namespace mlir;

namespace lens {

static std::string print(ModuleOp module, OpPrintingFlags flags) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(os, flags.assumeVerified());
  return text;
}

Trials::Trials(ArrayRef<ModuleOp> modules, const OpPrintingFlags &flags)
    : flags(flags) {
  for (ModuleOp module : modules)
    inputs.push_back({module, std::make_unique<Listing>(print(module, flags))});
}

std::optional<PassEffect> Trials::run(const Pipeline &pipeline) const {
  std::optional<PassEffect> effect;
  for (const Input &input : inputs) {
    ModuleOp module = input.module;
    std::optional<Schedule> schedule = llvm::expectedToOptional(
        schedulePipeline(pipeline, *module.getContext()));
    if (!schedule)
      return std::nullopt;
    OwningOpRef<ModuleOp> copy = module.clone();
    OperationFingerPrint untouched(*copy);
    for (const ScheduledStep &step : *schedule)
      if (failed(step.manager->run(*copy)))
        return std::nullopt;
    if (untouched != OperationFingerPrint(*copy))
      addEffect(*input.printed, print(*copy, flags), effect);
  }
  return effect;
}

} // namespace lens
