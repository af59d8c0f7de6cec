#include "lib/Run/RunningPass.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace lens {

static std::vector<StringRef> running;

void watchRunningPasses(MLIRContext &context) {
  context.registerActionHandler(
      [](function_ref<void()> proceed, const tracing::Action &action) {
        const auto *run = dyn_cast<PassExecutionAction>(&action);
        // An adaptor, which runs nested passes, is itself a pass without a
        // name.
        if (!run || run->getPass().getArgument().empty())
          return proceed();
        running.push_back(run->getPass().getArgument());
        proceed();
        running.pop_back();
      });
}

StringRef runningInnerPass() {
  return running.size() > 1 ? running.back() : "";
}

} // namespace lens
