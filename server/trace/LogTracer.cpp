#include "server/trace/LogTracer.h"
#include "lib/Tool/ToolMessages.h"
#include "lib/Trace/InferredSteps.h"

namespace lens {

constexpr uint64_t maxBytesInAll = 64 << 20;
constexpr uint64_t maxBytesInWindow = 8 << 20;

bool LogTracer::isLarge() const {
  uint64_t bytes = log->sizeAt(0);
  for (const LoggedStep &step : log->steps())
    if (step.outcome.status == StepStatus::Changed)
      bytes += step.result.size;
  return bytes > maxBytesInAll;
}

Trace LogTracer::outline() const {
  Trace trace{.kind = TraceKind::LargeLog, .ended = log->ended()};
  trace.input.outcome.status = StepStatus::Changed;
  for (const LoggedStep &logged : log->steps()) {
    TracedStep &step = trace.steps.emplace_back(logged.name, logged.outcome);
    extractDiagnostics(step.outcome, nullptr);
  }
  return trace;
}

void LogTracer::traceAll(Trace &trace, function_ref<void()> onProgress,
                         const std::stop_token &stop) const {
  trace = outline();
  trace.kind = TraceKind::Log;
  size_t ended = std::exchange(trace.ended, 0);
  recordInferredInput(trace.input, makeStage(log->textAt(0)));
  onProgress();
  while (trace.ended < ended && !stop.stop_requested()) {
    const TracedStep &previous = trace.latest();
    TracedStep &step = trace.at(++trace.ended);
    if (step.outcome.status == StepStatus::Unchanged)
      recordInferredStep(step, nullptr, previous);
    else
      recordFromText(step, log->textAt(trace.ended), previous);
    onProgress();
  }
}

std::shared_ptr<const StepIR> LogTracer::stageAt(size_t number) const {
  while (number > 0 &&
         log->steps()[number - 1].outcome.status == StepStatus::Unchanged)
    --number;
  return stages.get(number, [&] { return makeStage(log->textAt(number)); });
}

std::shared_ptr<const TracedStep> LogTracer::compare(size_t base,
                                                     size_t number) const {
  return compared.get({base, number}, [&] {
    TracedStep previous;
    recordInferredInput(previous, stageAt(base));
    auto step = std::make_shared<TracedStep>();
    recordInferredStep(*step, stageAt(number), previous);
    return step;
  });
}

TracedStep LogTracer::stepAt(size_t number) const {
  return *compare(number - 1, number);
}

Trace LogTracer::window(std::vector<size_t> steps) const {
  Trace trace{.kind = TraceKind::LargeLog, .ended = log->ended()};
  std::erase_if(steps, [&](size_t step) { return step > trace.ended; });
  llvm::sort(steps);
  size_t base = steps.empty() ? 0 : steps.front();
  if (base > 0 && !log->steps()[base - 1].outcome.succeeded())
    --base;
  recordInferredInput(trace.input, stageAt(base));
  trace.steps.reserve(log->steps().size());
  for (const LoggedStep &logged : log->steps()) {
    const TracedStep &previous = trace.at(trace.steps.size());
    TracedStep &step = trace.steps.emplace_back();
    size_t number = trace.steps.size();
    bool isWanted = number > base && llvm::binary_search(steps, number);
    if (logged.outcome.succeeded() && isWanted)
      step = *compare(std::exchange(base, number), number);
    else if (logged.outcome.succeeded())
      recordInferredStep(step, nullptr, previous);
    else if (isWanted)
      recordFromText(step, log->textAt(number), previous);
    step.name = logged.name;
    step.outcome.status = logged.outcome.status;
  }
  return trace;
}

std::vector<size_t> LogTracer::stepsAround(size_t step) const {
  std::vector<size_t> steps = {step};
  uint64_t bytes = 0;
  for (size_t distance = 1;
       bytes < maxBytesInWindow && distance <= log->ended(); ++distance)
    for (size_t number : {step - distance, step + distance})
      if (number <= log->ended()) {
        steps.push_back(number);
        bytes += log->sizeAt(number);
      }
  return steps;
}

} // namespace lens
