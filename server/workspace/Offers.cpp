#include "server/workspace/Offers.h"
#include "lib/Edit/LikelyPasses.h"

namespace lens {

void findOffers(const StepRunner &runner, const Trace &trace, size_t step,
                function_ref<void(const std::vector<Offer> &)> onOffers) {
  std::vector<std::string> likely = likelyPasses(*trace.at(step).listing());
  std::vector<Offer> offers;
  for (ArrayRef<std::string> untried = likely; !untried.empty();
       untried = untried.drop_front()) {
    bool hasStarted = false;
    Error error =
        runner.resume({.firstStep = step, .endStep = step, .trials = untried},
                      trace, [&](TraceJob::Reply reply, const StepProduct &) {
                        hasStarted = true;
                        if (reply.kind != TraceJob::Reply::Kind::Trial)
                          return;
                        const std::string &pass = untried.consume_front();
                        if (!reply.effect)
                          return;
                        offers.push_back({pass, std::move(*reply.effect)});
                        onOffers(offers);
                      });
    // A pass that crashes is skipped.
    if (!llvm::errorToBool(std::move(error)) || !hasStarted ||
        untried.empty() || runner.stop.stop_requested())
      return;
  }
}

} // namespace lens
