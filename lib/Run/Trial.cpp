#include "lib/Run/Trial.h"
#include "lib/Run/Schedule.h"

using namespace mlir;

namespace lens {

static void count(ModuleOp module, int64_t weight, PassEffect &effect) {
  DenseMap<OperationName, int64_t> counts;
  module.walk([&](Operation *op) { ++counts[op->getName()]; });
  for (auto [name, ops] : counts)
    effect.opsByDialect[name.getDialectNamespace().str()] += weight * ops;
}

static bool areAlike(ModuleOp left, ModuleOp right) {
  auto print = [](ModuleOp module) {
    std::string text;
    llvm::raw_string_ostream os(text);
    module.print(os, OpPrintingFlags().assumeVerified().useLocalScope());
    return text;
  };
  return print(left) == print(right);
}

std::optional<PassEffect> tryPipeline(const Pipeline &pipeline,
                                      ArrayRef<ModuleOp> modules) {
  PassEffect effect;
  bool hasChanged = false;
  for (ModuleOp module : modules) {
    std::optional<Schedule> schedule = llvm::expectedToOptional(
        schedulePipeline(pipeline, *module.getContext()));
    if (!schedule)
      return std::nullopt;
    OwningOpRef<ModuleOp> copy = module.clone();
    OperationFingerPrint untouched(*copy);
    for (const ScheduledStep &step : *schedule)
      if (failed(step.manager->run(*copy)))
        return std::nullopt;
    if (untouched == OperationFingerPrint(*copy))
      continue;
    count(module, -1, effect);
    count(*copy, 1, effect);
    std::erase_if(effect.opsByDialect,
                  [](const auto &entry) { return entry.second == 0; });
    hasChanged =
        hasChanged || !effect.opsByDialect.empty() || !areAlike(module, *copy);
  }
  return hasChanged ? std::optional(effect) : std::nullopt;
}

} // namespace lens
