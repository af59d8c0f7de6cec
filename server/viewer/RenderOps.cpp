#include "server/viewer/RenderOps.h"

namespace lens {

/// All numbers are strings if some are those of inner steps.
static Json renderNumber(const Trace &trace, size_t step) {
  return trace.numbers.empty() ? Json(step) : Json(trace.numbers[step]);
}

Json renderOp(const SourceMap &sources, OpAt op) {
  return {{"step", renderNumber(sources.trace, op.step)},
          {"printedLine", sources.printedLineOf(op) + 1},
          {"op", sources.nameOf(op)},
          {"text", sources.textOf(op)},
          {"line", sources.sourceLineOf(op)}};
}

static Json renderOps(const SourceMap &sources, ArrayRef<OpAt> ops) {
  Json array = Json::array();
  for (OpAt op : ops)
    array.push_back(renderOp(sources, op));
  return array;
}

static Json renderEntries(const SourceMap &sources,
                          ArrayRef<HistoryEntry> entries) {
  Json array = Json::array();
  for (const HistoryEntry &entry : entries)
    array.push_back(
        {{"step", renderNumber(sources.trace, entry.step)},
         {"pass", sources.trace.steps[entry.step].name.pass},
         {"fate", nameOf(entry.fate)},
         {"link", nameOf(entry.certainty)},
         {"patterns", std::vector<std::string>(entry.patterns.begin(),
                                               entry.patterns.end())},
         {"op", renderOp(sources, entry.op)},
         {"merged", renderOps(sources, entry.merged)}});
  return array;
}

Json renderHistory(const SourceMap &sources, const OpHistory &history) {
  return {{"op", renderOp(sources, history.op)},
          {"link", nameOf(history.root.certainty)},
          {"past", renderEntries(sources, history.past)},
          {"future", renderEntries(sources, history.future)},
          {"descendants", renderOps(sources, history.descendants)}};
}

Json renderExplanation(const StepExplanation &explanation) {
  Json patterns = Json::array();
  for (const PatternTry &tried : explanation.tries)
    patterns.push_back({{"name", tried.pattern},
                        {"op", tried.op},
                        {"isDirect", tried.isDirect},
                        {"applied", tried.hasApplied},
                        {"reason", tried.reason}});
  Json step = {{"pass", explanation.step.pass},
               {"verdict", nameOf(explanation.verdict)},
               {"fate", nameOf(explanation.fate)},
               {"patterns", std::move(patterns)}};
  if (explanation.verdict == RewriteVerdict::Failed)
    step["error"] = explanation.error;
  return step;
}

Json renderCopy(const SourceMap &sources, const CopyExplanation &explanation) {
  const BufferCause &cause = explanation.cause;
  size_t step = explanation.step;
  auto render = [&](size_t ofStep, OpIndex op) {
    return op == noId ? Json() : renderOp(sources, {ofStep, op});
  };
  return {{"kind", nameOf(cause.reason)},
          {"reason", explanation.text()},
          {"link", explanation.isInferred ? "inferred" : "exact"},
          {"allocation", render(step, cause.allocation)},
          {"copy", render(step, cause.copy)},
          {"for", render(step - 1, cause.op)},
          {"write", render(step - 1, cause.write.op)},
          {"read", render(step - 1, cause.read.op)}};
}

} // namespace lens
