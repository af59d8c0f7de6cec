#include "server/trace/PipelineTrials.h"
#include "lib/Pipeline/Spelling.h"
#include "lib/Syntax/Dialects.h"
#include "server/pool/WorkerPool.h"
#include "server/trace/Sources.h"

namespace lens {

/// A trace with more ops than this in any step is worth a sample.
constexpr size_t maxOpsWithoutSample = 1000;

std::vector<PassCall> TracedPipeline::calls() const {
  return llvm::expectedToOptional(choice.parse()).value_or(Pipeline()).passes;
}

std::vector<PassCall> Insertion::applyTo(ArrayRef<PassCall> calls) const {
  std::vector<PassCall> all = calls.take_front(call);
  for (const std::string &text : passes)
    llvm::append_range(all, llvm::cantFail(parsePipeline(text)).passes);
  llvm::append_range(all, calls.drop_front(call));
  return all;
}

size_t TrialResult::count(const std::string &op) const {
  auto found = ops.find(op);
  return found == ops.end() ? 0 : found->second;
}

std::vector<std::string> TrialResult::names() const {
  auto all = llvm::make_first_range(ops);
  return {all.begin(), all.end()};
}

OpCensus TrialResult::strays(LoweringTarget target) const {
  OpCensus strays = ops;
  std::erase_if(strays,
                [&](const auto &op) { return !isStray(op.first, target); });
  return strays;
}

PipelineTrials::PipelineTrials(const TracedPipeline &traced, bool maySample,
                               std::stop_token stop)
    : calls(traced.calls()), source(&traced.source), trace(traced.trace),
      stop(std::move(stop)) {
  if (maySample && llvm::any_of(trace.steps, [](const TracedStep &step) {
        return step.counts.ops > maxOpsWithoutSample;
      }))
    takeSample(traced);
  unchanged.ops = countOpsByName(*trace.input().listing());
}

void PipelineTrials::takeSample(const TracedPipeline &traced) {
  const TracedStep &input = traced.trace.input();
  std::optional<Pipeline> pipeline =
      llvm::expectedToOptional(traced.choice.parse());
  if (!pipeline || !pipeline->hasPlainSettings() ||
      input.listing()->chunks.size() != 1)
    return;
  std::optional<std::string> text = llvm::expectedToOptional(
      traced.workers.convert(SampleJob(), input.ir->text().str(), stop));
  if (!text)
    return;
  Trace sample;
  sample.append({.outcome = {StepStatus::Changed}, .ir = std::move(text)});
  if (sample.input().counts.ops * 2 > input.counts.ops)
    return;
  trace = std::move(sample);
  sampleSource = makePipelineSource(
      traced.workers,
      std::make_shared<Snapshot>("<sample>", trace.input().ir->shareText()),
      {});
  source = sampleSource.get();
}

std::string PipelineTrials::spell(const Insertion &insertion) const {
  return spellPipeline({insertion.applyTo(calls)});
}

void PipelineTrials::prepare(ArrayRef<Insertion> insertions) {
  std::vector<std::string> unknown;
  for (const Insertion &insertion : insertions)
    if (std::string text = spell(insertion);
        results.try_emplace(text).second && !text.empty())
      unknown.push_back(std::move(text));
  if (unknown.empty() || isStopped())
    return;
  source->tryPasses(
      trace, 0, unknown,
      [&](const Offer &offer) {
        TrialResult result{unchanged.ops, offer.effect.functions};
        for (const auto &[name, gain] : offer.effect.opsByName)
          if (std::cmp_less_equal(result.ops[name], -gain))
            result.ops.erase(name);
          else
            result.ops[name] += gain;
        results[offer.pass] = std::move(result);
      },
      stop);
}

const TrialResult *PipelineTrials::resultOf(const Insertion &insertion) {
  prepare(insertion);
  const std::optional<TrialResult> &result = results[spell(insertion)];
  return result ? &*result : nullptr;
}

} // namespace lens
