#include "server/trace/WhyNotRewritten.h"
#include "lib/Edit/PartialView.h"
#include "server/trace/Sources.h"

namespace lens {

StepExplanation explainStep(const SourceMap &sources, OpAt op,
                            const Provenance *provenance) {
  const TracedStep &step = sources.trace.steps[op.step + 1];
  StepExplanation explanation{step.name,
                              judgeStep(step.name, step.outcome, provenance,
                                        *sources.trace.steps[op.step].listing(),
                                        sources.printedLineOf(op), op.op)};
  if (!step.outcome.succeeded())
    explanation.error = firstError(step.outcome.diagnostics).message;
  if (!provenance)
    return explanation;

  explanation.isIllegal = provenance->illegalOp == op.op;
  for (const PatternEvent &event : eventsOn(*provenance, op.op))
    explanation.tries.push_back(
        {provenance->words[event.pattern], provenance->words[event.opName],
         isDirect(*provenance, event, sources.nameOf(op)),
         event.outcome == PatternOutcome::Applied,
         reasonOf(*provenance, event)});
  if (step.outcome.succeeded())
    explanation.fate = fateOfInput(*step.provenance, *step.diff(), op.op);
  if (explanation.fate == Fate::Erased)
    for (OpIndex replacement :
         descendantsOf(sources.links(), op.step, {op.op}, op.step + 1))
      if (StringRef name = sources.nameOf({op.step + 1, replacement});
          !llvm::is_contained(explanation.replacements, name))
        explanation.replacements.push_back(name.str());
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
        explainStep(sources, op, trace.steps[op.step + 1].provenance.get()));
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
