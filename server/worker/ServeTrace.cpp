#include "server/worker/ServeTrace.h"
#include "lib/Run/Stepper.h"
#include "server/pool/Codec.h"
#include "server/worker/Confinement.h"
#include "server/worker/Replies.h"
#include "llvm/Support/xxhash.h"

namespace lens {

using Kind = TraceJob::Reply::Kind;

static void tell(const TraceJob::Reply &news, StepProduct product = {}) {
  reply(news, encode(std::move(product)));
}

static StepProduct productOf(const TraceJob &job, const Stepper &stepper,
                             const StepOutcome &outcome,
                             Provenance provenance) {
  StepProduct product{.provenance = std::move(provenance)};
  if (outcome.status == StepStatus::Changed)
    product.text = stepper.text();
  // What prints the same may yet have new locations, or a new order of uses.
  if (job.keepsCheckpoints && outcome.succeeded() && stepper.hasTouchedIR()) {
    product.bytecode = stepper.checkpoint();
    product.places = stepper.places();
  }
  return product;
}

/// Returns whether there is IR.
static bool start(const TraceJob &job, ArrayRef<Assembly> checkpoint,
                  Stepper &stepper) {
  Provenance provenance;
  StepOutcome outcome{StepStatus::Changed};
  if (checkpoint.empty())
    outcome = stepper.parse(provenance);
  else if (!stepper.restore(checkpoint, provenance))
    outcome.status = StepStatus::Failed;
  if (job.tellsOfStart)
    tell({.kind = Kind::Input,
          .outcome = outcome,
          .dialects = stepper.loadedDialects()},
         productOf(job, stepper, outcome, std::move(provenance)));
  stepper.loadDialects(job.dialects);
  return outcome.succeeded() &&
         (!job.expectedStart ||
          job.expectedStart == llvm::xxh3_64bits(stepper.text()));
}

/// Returns whether the job goes on.
static bool runStep(const TraceJob &job, size_t step, Stepper &stepper) {
  bool isWanted = step >= job.firstStep;
  Provenance provenance;
  StepOutcome outcome = stepper.run(
      step, isWanted && job.recordsDeclined, provenance, [&](unsigned chunk) {
        tell({.kind = Kind::Chunk, .outcome = {.chunk = chunk}});
      });
  outcome.output = takeOutput();
  if (!isWanted) {
    // The time limit is for one pass.
    tell({Kind::Chunk});
    return outcome.succeeded();
  }
  tell({.kind = Kind::Step, .outcome = outcome},
       productOf(job, stepper, outcome, std::move(provenance)));
  if (!outcome.succeeded()) {
    tell({Kind::Text}, {stepper.printBroken()});
    return false;
  }
  return step >= job.knownResults.size() ||
         job.knownResults[step] != llvm::xxh3_64bits(stepper.text());
}

static Error trace(const TraceJob &job, std::string &payload) {
  auto input = decode<TraceInput>(std::exchange(payload, ""));
  Expected<Pipeline> pipeline = job.pipeline.parse();
  // The input is worth showing even if the pipeline is wrong.
  Stepper stepper(std::move(input.file), job.fileName,
                  pipeline ? *pipeline : Pipeline());
  stepper.narrowTo(job.only);
  if (!start(job, std::exchange(input.checkpoint, {}), stepper) || !pipeline)
    return pipeline.takeError();

  Expected<std::vector<StepName>> steps = stepper.schedule();
  if (!steps)
    return withPrintedCause(steps.takeError());
  tell({.kind = Kind::Steps,
        .steps = *steps,
        .dialects = stepper.loadedDialects()});
  size_t end = std::min(job.endStep.value_or(steps->size()), steps->size());
  for (size_t step = job.startsAt; step < end; ++step)
    if (!runStep(job, step, stepper))
      return Error::success();
  if (job.reproducedChunk)
    tell({Kind::Text}, {stepper.reproducer(end, *job.reproducedChunk)});

  auto tryPasses = [&] {
    for (const std::string &pass : job.trials)
      tell({.kind = Kind::Trial, .effect = stepper.tryOut(pass)});
    return Error::success();
  };
  return job.trials.empty() || pipeline->isConfined ? tryPasses()
                                                    : runConfined(tryPasses);
}

Error serve(const TraceJob &job, std::string &payload) {
  auto work = [&] { return trace(job, payload); };
  return job.pipeline.isFromFile() ? runConfined(work) : work();
}

} // namespace lens
