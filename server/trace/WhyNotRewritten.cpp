#include "server/trace/WhyNotRewritten.h"
#include "lib/Edit/PartialView.h"
#include "server/trace/Tracer.h"

namespace lens {

StepExplanation explainStep(const SourceMap &sources, OpAt op,
                            const Provenance *provenance) {
  const TracedStep &step = sources.trace.at(op.step + 1);
  StepExplanation finding{step.name,
                          judgeStep(step.name, step.outcome, provenance,
                                    *sources.trace.at(op.step).listing(),
                                    sources.printedLineOf(op), op.op)};
  if (!step.outcome.succeeded())
    finding.error = firstError(step.outcome.diagnostics).message;
  if (!provenance)
    return finding;

  finding.isIllegal = provenance->illegalOp == op.op;
  for (const PatternEvent &event : eventsOn(*provenance, op.op))
    finding.tries.push_back({provenance->words[event.pattern],
                             provenance->words[event.opName],
                             isDirect(*provenance, event, sources.nameOf(op)),
                             event.outcome == PatternOutcome::Applied,
                             reasonOf(*provenance, event)});
  if (step.outcome.succeeded())
    finding.fate = fateOfInput(*step.provenance, *step.diff(), op.op);
  if (finding.fate == Fate::Erased)
    for (OpIndex heir :
         descendantsOf(sources.links(), op.step, {op.op}, op.step + 1))
      if (StringRef name = sources.nameOf({op.step + 1, heir});
          !llvm::is_contained(finding.heirs, name))
        finding.heirs.push_back(name.str());
  return finding;
}

static Expected<OpExplanation> explainSteps(const Trace &trace,
                                            const Listing &file, Offset start) {
  SourceMap sources(trace, file.text);
  OpAt op{0, findWritten(file, file.opAt(start), trace.input.stage->ops())};
  if (op.op == noId)
    return createStringError("there is no op at the cursor");
  OpExplanation explanation{sources.nameOf(op).str(), sources.textOf(op)};
  for (; op.step < trace.ended && op.op != noId; ++op.step) {
    explanation.findings.push_back(
        explainStep(sources, op, trace.at(op.step + 1).provenance.get()));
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
  Range chunk = pipeline.splitsChunks ? whole.chunks[whole.chunkAt(start)].range
                                      : Range{0, whole.text.size()};
  start -= chunk.begin;
  Listing written(whole.text[chunk].str());
  PartialView view(written);
  while (true) {
    std::vector<TextEdit> edits = view.edits();
    Offset shifted = start;
    for (const TextEdit &edit : edits)
      if (edit.range.end <= start)
        shifted += edit.replacement.size() - edit.range.size();
    Snapshot visible(snapshot.name, std::make_shared<Text>(applyEdits(
                                        written.text.str(), std::move(edits))));

    Trace trace;
    if (Error error = runTrace(workers, visible, pipeline, trace, [] {}, stop,
                               {.recordsDeclined = true}))
      return error;
    if (trace.input.outcome.succeeded())
      return explainSteps(trace, visible.listing(), shifted);
    Diagnostic error = firstError(trace.input.outcome.diagnostics);
    if (!error.range ||
        !view.hideFaultAt(error.range->begin, written.opAt(start)))
      return createStringError("the IR around this op is not valid: " +
                               error.message);
  }
}

} // namespace lens
