#include "server/trace/WhyNotRewritten.h"
#include "lib/Edit/PartialView.h"
#include "server/trace/Sources.h"

namespace lens {

StepExplainer::StepExplainer(const SourceMap &sources, size_t step,
                             const Provenance *withDeclined)
    : sources(sources), step(step), withDeclined(withDeclined) {
  if (step > sources.lastStep())
    return;
  const Provenance &links = *sources.links()[step];
  for (auto [op, link] : llvm::enumerate(links.ops))
    descendants.emplace_back(link.source, op);
  for (Merge merge : links.merges)
    descendants.emplace_back(merge.source, merge.op);
  llvm::sort(descendants);
}

void StepExplainer::addFate(OpIndex input, StepExplanation &explanation) const {
  if (descendants.empty())
    return;
  const Provenance &links = *sources.links()[step];
  auto pairs = std::ranges::equal_range(descendants, input, {},
                                        &std::pair<OpIndex, OpIndex>::first);
  auto ops = llvm::make_second_range(pairs);
  for (OpIndex op : ops) {
    if (links.ops[op].origin == Origin::Kept && links.ops[op].source == input) {
      explanation.fate =
          fateOfResult(links, *sources.trace.steps[step].diff(), op);
      return;
    }
  }
  explanation.fate = Fate::Erased;
  for (OpIndex op : ops) {
    explanation.areReplacementsInferred |=
        links.ops[op].source == input &&
        links.ops[op].origin == Origin::Inferred;
    if (StringRef name = sources.nameOf({step, op});
        !llvm::is_contained(explanation.replacements, name))
      explanation.replacements.push_back(name.str());
  }
}

StepExplanation StepExplainer::explain(OpIndex input) const {
  const TracedStep &traced = sources.trace.steps[step];
  OpAt op{step - 1, input};
  StepExplanation explanation{traced.name};
  addFate(input, explanation);
  explanation.verdict = judgeStep(traced.name, traced.outcome, withDeclined,
                                  *sources.trace.steps[op.step].listing(),
                                  sources.printedLineOf(op), input,
                                  explanation.fate == Fate::Erased);
  if (!traced.outcome.succeeded())
    explanation.error = firstError(traced.outcome.diagnostics).message;
  if (!withDeclined)
    return explanation;

  explanation.isIllegal = withDeclined->illegalOp == input;
  for (const PatternEvent &event : eventsOn(*withDeclined, input))
    explanation.tries.push_back(
        {withDeclined->words[event.pattern], withDeclined->words[event.opName],
         isDirect(*withDeclined, event, sources.nameOf(op)),
         event.outcome == PatternOutcome::Applied,
         reasonOf(*withDeclined, event)});
  return explanation;
}

static Expected<OpExplanation> explainSteps(const Trace &trace,
                                            const Listing &file, Offset start) {
  SourceMap sources(trace, file.text);
  OpAt op{0,
          findWritten(file, file.opAt(start), trace.input().provenance->ops)};
  if (op.op == noId)
    return createStringError("there is no op at the cursor");
  OpExplanation explanation{sources.nameOf(op).str(), sources.textOf(op)};
  for (; op.step < trace.ended && op.op != noId; ++op.step) {
    explanation.steps.push_back(
        StepExplainer(sources, op.step + 1,
                      trace.steps[op.step + 1].provenance.get())
            .explain(op.op));
    if (op.step < sources.lastStep())
      op.op = survivorOf(*sources.links()[op.step + 1], op.op);
  }
  return explanation;
}

Expected<OpExplanation> explainOp(WorkerPool &workers, const Snapshot &snapshot,
                                  Id op, const PipelineChoice &pipeline,
                                  const std::stop_token &stop) {
  const Listing &whole = snapshot.listing();
  Offset start = whole.ops[op].range.begin;
  Expected<Pipeline> parsed = pipeline.parse();
  if (!parsed)
    return parsed.takeError();
  Range chunk{0, whole.text.size()};
  for (Range each : parsed->chunksOf(whole.text))
    if (each.contains(start))
      chunk = each;
  start -= chunk.begin;
  Listing written(whole.text[chunk].str());
  PartialView view(written);
  OpExplanation explanation;
  Error error =
      view.hideErrors(written.opAt(start), [&](std::string text) -> Error {
        auto visible = std::make_shared<Snapshot>(
            snapshot.name, std::make_shared<Text>(std::move(text)));
        std::shared_ptr<TraceSource> source =
            makePipelineSource(workers, visible, pipeline);
        if (Error error = source->read({.wantsDeclined = true}, [] {}, stop))
          return error;
        const Trace &trace = source->trace();
        if (!trace.input().outcome.succeeded())
          return llvm::make_error<InvalidIR>(trace.input().outcome.diagnostics);
        return explainSteps(trace, visible->listing(), view.fromListing(start))
            .moveInto(explanation);
      });
  if (error.isA<InvalidIR>())
    return createStringError("the IR around this op is not valid: " +
                             toString(std::move(error)));
  if (error)
    return error;
  return explanation;
}

} // namespace lens
