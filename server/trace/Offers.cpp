#include "server/trace/Offers.h"
#include "lib/Edit/LikelyPasses.h"
#include "lib/Syntax/Dialects.h"
#include "server/pool/ToolSession.h"

namespace lens {

/// Nothing if the pass fails, or changes nothing.
static std::optional<PassEffect>
tryInTool(const ToolSession &session, const Listing &stage, StringRef pass) {
  Pipeline pipeline = llvm::cantFail(parsePipeline(pass));
  pipeline.isConfined = true;
  std::optional<PassEffect> effect;
  for (const Chunk &chunk : stage.chunks) {
    ChunkText input(stage.text, chunk.range);
    std::optional<std::string> before =
        llvm::expectedToOptional(session.print(input.text));
    std::optional<std::string> after =
        llvm::expectedToOptional(session.print(input.text, pipeline));
    if (!after)
      return std::nullopt;
    if (after == before)
      continue;
    auto &counts = (effect ? *effect : effect.emplace()).opsByDialect;
    Listing result(std::move(*after));
    for (const auto &[dialect, ops] :
         countDialects(result, 0, result.ops.size()))
      counts[dialect] += static_cast<int64_t>(ops);
    for (const auto &[dialect, ops] :
         countDialects(stage, chunk.firstOp, chunk.endOp))
      counts[dialect] -= static_cast<int64_t>(ops);
    std::erase_if(counts, [](const auto &count) { return count.second == 0; });
  }
  return effect;
}

void findOffers(const StepRunner &runner, const Trace &trace, size_t step,
                function_ref<void(const std::vector<Offer> &)> onOffers) {
  if (trace.kind == TraceKind::Text)
    return;
  std::vector<std::string> likely = likelyPasses(*trace.at(step).listing());
  std::vector<Offer> offers;
  if (trace.kind == TraceKind::Tool) {
    for (const std::string &pass : likely)
      if (std::optional<PassEffect> effect = tryInTool(
              {runner.workers, runner.stop}, *trace.at(step).listing(), pass)) {
        offers.push_back({pass, std::move(*effect)});
        onOffers(offers);
      }
    return;
  }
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
    // A pass that crashes or is refused is skipped.
    if (!llvm::errorToBool(std::move(error)) || !hasStarted ||
        untried.empty() || runner.stop.stop_requested())
      return;
  }
}

} // namespace lens
