#include "lib/Trace/InferredSteps.h"
#include "lib/Diff/InferredLinks.h"

namespace lens {

static std::shared_ptr<Provenance> makeUnobserved() {
  return std::make_shared<Provenance>(Provenance{.isObserved = false});
}

std::shared_ptr<const StepIR> makeStage(std::string text,
                                        const Listing *written) {
  std::shared_ptr<Provenance> places = makeUnobserved();
  auto stage = std::make_shared<StepIR>(std::move(text), places);
  places->ops = listPrintedOps(stage->listing());
  if (written)
    linkToWritten(stage->listing(), *written, places->ops);
  // Whoever follows an op takes it that there is one.
  if (places->ops.empty())
    places->ops.emplace_back();
  return stage;
}

void recordInferredInput(TracedStep &input,
                         std::shared_ptr<const StepIR> stage) {
  std::shared_ptr<Provenance> provenance = makeUnobserved();
  provenance->ops = stage->ops();
  input.outcome.status = StepStatus::Changed;
  input.provenance = provenance;
  input.comparison = std::make_shared<LazyDiff>(stage, stage, provenance);
  input.ops = stage->listing().opCount();
  input.stage = std::move(stage);
}

void recordInferredStep(TracedStep &step,
                        const std::shared_ptr<const StepIR> &stage,
                        const TracedStep &previous) {
  bool hasChanged =
      stage && stage->text().str() != previous.stage->text().str();
  std::shared_ptr<Provenance> provenance = makeUnobserved();
  step.provenance = provenance;
  step.stage = hasChanged ? stage : previous.stage;
  step.comparison =
      std::make_shared<LazyDiff>(previous.stage, step.stage, provenance);
  step.ops = hasChanged ? step.listing()->opCount() : previous.ops;
  if (!hasChanged)
    return;
  step.counts = step.diff()->counts;
  provenance->ops = inferLinks(*step.diff());
  provenance->ops.resize(step.stage->ops().size());
}

void recordFromText(TracedStep &step, std::string text,
                    const TracedStep &previous) {
  if (!step.outcome.succeeded()) {
    step.failedText = std::make_shared<std::string>(std::move(text));
    return;
  }
  if (text == previous.stage->text().str())
    return recordInferredStep(step, nullptr, previous);
  std::shared_ptr<const StepIR> stage = makeStage(std::move(text));
  recordInferredStep(step, stage, previous);
  step.outcome.status = StepStatus::Changed;
}

Trace traceOfText(const Listing &written) {
  const Text &text = written.text;
  Trace trace{.kind = TraceKind::Text};
  recordInferredInput(
      trace.input,
      makeStage(text[{text.start(), text.size()}].str(), &written));
  return trace;
}

} // namespace lens
