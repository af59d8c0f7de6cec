#include "lib/Run/Trial.h"
#include "lib/Pipeline/Spelling.h"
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

/// How many calls all pipelines start with. The last of each is its own.
static size_t countSharedCalls(ArrayRef<Pipeline> pipelines) {
  if (pipelines.size() < 2)
    return 0;
  for (size_t call = 0;; ++call)
    for (const Pipeline &pipeline : pipelines)
      if (call + 1 >= pipeline.passes.size() ||
          spellCalls(pipeline.passes[call]) !=
              spellCalls(pipelines.front().passes[call]))
        return call;
}

void Trials::run(ArrayRef<std::string> pipelines,
                 function_ref<void(std::optional<PassEffect>)> onEffect) {
  std::vector<Pipeline> parsed;
  for (const std::string &text : pipelines)
    parsed.push_back(llvm::cantFail(parsePipeline(text)));
  size_t shared = countSharedCalls(parsed);
  for (Input &input : inputs)
    input.advanced = nullptr;
  for (const Pipeline &pipeline : parsed)
    onEffect(runOne(pipeline, shared));
}

static bool runAll(ArrayRef<ScheduledStep> steps, ModuleOp module) {
  return llvm::all_of(steps, [&](const ScheduledStep &step) {
    return succeeded(step.manager->run(module));
  });
}

std::optional<PassEffect> Trials::runOne(const Pipeline &pipeline,
                                         size_t shared) {
  std::optional<PassEffect> effect;
  for (Input &input : inputs) {
    std::optional<Schedule> schedule = llvm::expectedToOptional(
        schedulePipeline(pipeline, *input.module.getContext()));
    if (!schedule)
      return std::nullopt;
    ArrayRef<ScheduledStep> steps = *schedule;
    ArrayRef<ScheduledStep> start = steps.take_while(
        [&](const ScheduledStep &step) { return step.name.call < shared; });
    if (shared > 0 && !input.advanced) {
      OwningOpRef<ModuleOp> advanced = input.module.clone();
      if (!runAll(start, *advanced))
        return std::nullopt;
      input.advanced = std::move(advanced);
    }
    OwningOpRef<ModuleOp> copy =
        shared > 0 ? input.advanced->clone() : input.module.clone();
    OperationFingerPrint untouched(*copy);
    if (!runAll(steps.drop_front(start.size()), *copy))
      return std::nullopt;
    if (shared > 0 || untouched != OperationFingerPrint(*copy))
      addEffect(*input.printed, print(*copy, flags), effect);
  }
  return effect;
}

} // namespace lens
