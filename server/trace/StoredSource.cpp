#include "server/trace/StoredSource.h"

namespace lens {

/// More IR would take too long to compare, and too much memory to keep.
constexpr uint64_t maxBytesInAll = 64 << 20;
constexpr uint64_t maxBytesOfNeighbours = 8 << 20;

/// A trace that has the names and outcomes of the records, and no IR.
static std::shared_ptr<const Trace> outlineOf(std::vector<StepRecord> records) {
  if (records.empty())
    return nullptr;
  auto trace = std::make_shared<Trace>(
      Trace{{.holdsAllIR = false}, {}, records.size() - 1});
  for (StepRecord &record : records)
    trace->steps.push_back({.name = std::move(record.name),
                            .outcome = std::move(record.outcome),
                            .inner = outlineOf(std::move(record.inner))});
  return trace;
}

Error StoredSource::read(ReadOptions options, function_ref<void()> onProgress,
                         const std::stop_token &stop) {
  std::vector<StepRecord> records = outline();
  current = {current.capabilities, {}};
  uint64_t bytes = 0;
  for (auto [step, record] : llvm::enumerate(records)) {
    current.announce(record.name);
    if (record.outcome.succeeded() &&
        record.outcome.status != StepStatus::Unchanged)
      bytes += sizeOf(step);
  }
  current.capabilities.holdsAllIR =
      options.wantsAllIR || bytes <= maxBytesInAll;

  for (auto [step, record] : llvm::enumerate(records)) {
    if (record.outcome.status == StepStatus::Pending || stop.stop_requested())
      break;
    if (current.capabilities.holdsAllIR) {
      if (record.outcome.status != StepStatus::Unchanged)
        record.ir = textOf(step);
      record.inner = innerStepsOf(step, /*withIR=*/true);
      current.append(std::move(record));
    } else {
      current.steps[step].outcome = std::move(record.outcome);
      current.steps[step].inner =
          outlineOf(innerStepsOf(step, /*withIR=*/false));
      current.ended = step;
    }
    onProgress();
  }
  return Error::success();
}

std::shared_ptr<const StepIR> StoredSource::loadIR(const Trace &trace,
                                                   size_t step) const {
  while (trace.steps[step].outcome.status == StepStatus::Unchanged)
    --step;
  return loaded.get(step,
                    [&] { return std::make_shared<StepIR>(textOf(step)); });
}

static TracedStep makeInput(const std::shared_ptr<const StepIR> &ir) {
  return makeStep({.outcome = {StepStatus::Changed}}, nullptr, ir);
}

TracedStep StoredSource::compare(const Trace &trace, size_t base,
                                 size_t step) const {
  return *compared.get({base, step}, [&] {
    TracedStep previous = makeInput(loadIR(trace, base));
    return std::make_shared<TracedStep>(makeStep(
        {.outcome = {StepStatus::Changed}}, &previous, loadIR(trace, step)));
  });
}

TracedStep StoredSource::loadStep(size_t step) const {
  const TracedStep &listed = current.steps[step];
  if (current.capabilities.holdsAllIR || step == 0 ||
      !listed.outcome.succeeded())
    return listed;
  TracedStep full = compare(current, step - 1, step);
  full.name = listed.name;
  full.outcome = listed.outcome;
  full.inner = listed.inner;
  return full;
}

std::vector<size_t> StoredSource::addNeighbours(const Trace &trace,
                                                ArrayRef<size_t> steps) const {
  std::vector<size_t> all = steps;
  uint64_t bytes = 0;
  for (size_t distance = 1;
       bytes < maxBytesOfNeighbours && distance <= trace.ended; ++distance)
    for (size_t step : steps)
      for (size_t neighbour : {step - distance, step + distance})
        if (neighbour <= trace.ended) {
          all.push_back(neighbour);
          bytes += sizeOf(neighbour);
        }
  return all;
}

Trace StoredSource::loadSteps(const Trace &trace, ArrayRef<size_t> steps,
                              bool withNeighbours) const {
  if (trace.capabilities.holdsAllIR)
    return trace;
  std::vector<size_t> wanted =
      withNeighbours ? addNeighbours(trace, steps) : steps.vec();
  std::erase_if(wanted, [&](size_t step) { return step > trace.ended; });
  llvm::sort(wanted);
  size_t base = wanted.empty() ? 0 : wanted.front();
  if (!trace.steps[base].outcome.succeeded())
    --base;

  Trace partial{trace.capabilities, {makeInput(loadIR(trace, base))}};
  partial.steps.reserve(trace.steps.size());
  for (size_t step : llvm::seq<size_t>(1, trace.ended + 1)) {
    // Messages may be large, and the page has them already.
    const TracedStep &listed = trace.steps[step];
    StepOutcome outcome{.status = listed.outcome.status,
                        .isPartlyKnown = listed.outcome.isPartlyKnown,
                        .lacksInput = listed.outcome.lacksInput,
                        .lacksResult = listed.outcome.lacksResult};
    StepRecord record{listed.name, outcome};
    bool isWanted = step > base && llvm::binary_search(wanted, step);
    if (isWanted && !record.outcome.succeeded())
      record.ir = textOf(step);
    partial.append(std::move(record));
    if (isWanted && listed.outcome.succeeded()) {
      TracedStep &full = partial.steps.back() =
          compare(trace, std::exchange(base, step), step);
      full.name = listed.name;
      full.outcome = outcome;
    }
  }
  llvm::append_range(partial.steps,
                     llvm::drop_begin(trace.steps, trace.ended + 1));
  return partial;
}

} // namespace lens
