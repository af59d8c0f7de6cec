#include "lib/Trace/Trace.h"
#include "lib/Diff/InferredLinks.h"

namespace lens {

TracedStep makeStep(StepRecord record, const TracedStep *previous,
                    const std::shared_ptr<const StepIR> &ir) {
  TracedStep step{std::move(record.name), std::move(record.outcome),
                  record.reuse};
  if (previous && !record.inner.empty()) {
    auto inner = std::make_shared<Trace>();
    StepRecord &input = record.inner.front();
    bool isShared = !input.ir || *input.ir == previous->ir->text().str();
    if (isShared)
      input.ir.reset();
    inner->steps.front() =
        makeStep(std::move(input), nullptr, isShared ? previous->ir : nullptr);
    for (StepRecord &innerRecord : llvm::drop_begin(record.inner))
      inner->append(std::move(innerRecord));
    step.inner = std::move(inner);
  }

  bool hasLinks = record.provenance.has_value();
  auto provenance = std::make_shared<Provenance>(
      std::move(record.provenance).value_or(Provenance{.isObserved = false}));
  if (hasLinks || step.outcome.succeeded())
    step.provenance = provenance;
  if (!step.outcome.succeeded()) {
    if (record.ir)
      step.failedText = std::make_shared<std::string>(std::move(*record.ir));
    return step;
  }

  auto isNew = [&](StringRef text) {
    return !previous || text != previous->ir->text().str();
  };
  if (record.ir && isNew(*record.ir))
    step.ir = std::make_shared<StepIR>(std::move(*record.ir),
                                       hasLinks ? provenance : nullptr);
  else
    step.ir = ir && isNew(ir->text().str()) ? ir : previous->ir;
  step.lazyDiff = std::make_shared<LazyDiff>(previous ? previous->ir : step.ir,
                                             step.ir, provenance);

  bool hasChanged = !previous || step.ir != previous->ir;
  if (record.counts)
    step.counts = *record.counts;
  else if (!hasChanged)
    step.counts.ops = previous->counts.ops;
  else
    step.counts = {step.listing()->opCount(),
                   previous ? step.diff()->counts : OpCounts()};

  if (hasChanged && !hasLinks) {
    provenance->ops =
        previous ? inferLinks(*step.diff()) : step.ir->ops().vec();
    provenance->ops.resize(step.ir->ops().size());
  }
  return step;
}

std::vector<unsigned> Trace::failedChunks() const {
  std::vector<unsigned> chunks;
  for (const TracedStep &step : steps)
    llvm::append_range(chunks, step.outcome.failedChunks);
  return chunks;
}

void Trace::announce(ArrayRef<StepName> names) {
  for (const StepName &name : names)
    steps.push_back({name});
}

void Trace::append(StepRecord record) {
  size_t number = next();
  steps.resize(std::max(steps.size(), number + 1));
  steps[number] =
      makeStep(std::move(record), number == 0 ? nullptr : &latest());
  ended = number;
}

void Trace::setUnobservedInput(StepOutcome outcome, std::string printed,
                               const Listing &written) {
  TracedStep &step = steps.front() = makeStep(
      {.outcome = std::move(outcome), .ir = std::move(printed)}, nullptr);
  auto linked = std::make_shared<Provenance>(*step.provenance);
  linked->ops = listPrintedOps(*step.listing());
  linkToWritten(*step.listing(), written, linked->ops);
  linked->ops.resize(step.ir->ops().size());
  step.provenance = std::move(linked);
}

} // namespace lens
