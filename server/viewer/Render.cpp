#include "server/viewer/Render.h"
#include "lib/Diff/Highlight.h"
#include "lib/Support/Strings.h"

namespace lens {

/// The whole state is sent after every step.
constexpr size_t maxOutputBytes = 200'000;
constexpr size_t maxProblems = 100;

Json renderProblems(ArrayRef<Diagnostic> diagnostics, const Text &file) {
  std::vector<Diagnostic> errorsFirst = diagnostics;
  std::ranges::stable_partition(errorsFirst, &Diagnostic::isError);
  Json problems = Json::array();
  for (const Diagnostic &diagnostic :
       ArrayRef(errorsFirst).take_front(maxProblems)) {
    std::string message = diagnostic.message;
    for (const Note &note : diagnostic.notes)
      message += "\nnote: " + note.message;
    Json problem = {{"severity", nameOf(diagnostic.severity)},
                    {"message", message}};
    if (diagnostic.range) {
      problem["line"] = file.lineOf(diagnostic.range->begin) + 1;
      problem["column"] = file.columnOf(diagnostic.range->begin) + 1;
    }
    problems.push_back(std::move(problem));
  }
  if (diagnostics.size() > maxProblems)
    problems.push_back({{"severity", "remark"},
                        {"message", countOf(diagnostics.size() - maxProblems,
                                            "more message")}});
  return problems;
}

Json renderPipelineError(const PipelineError &error, StringRef pipeline) {
  return {{"message", error.cause},
          {"begin", utf16Length(pipeline.take_front(error.range.begin))},
          {"end", utf16Length(pipeline.take_front(error.range.end))}};
}

Json renderStep(const TracedStep &step, const Text &file) {
  const OpCounts &counts = step.counts;
  return {{"pass", step.name.pass},
          {"options", step.name.options},
          {"anchor", step.name.anchor},
          {"status", nameOf(step.outcome.status)},
          {"milliseconds", std::round(step.outcome.milliseconds * 1000) / 1000},
          {"ops", step.ops},
          {"added", counts.added},
          {"removed", counts.removed},
          {"changed", counts.changed},
          {"moved", counts.moved},
          {"output", abbreviate(step.outcome.output, maxOutputBytes)},
          {"problems", renderProblems(step.outcome.diagnostics, file)}};
}

Json renderTrace(const Trace &trace, unsigned id, const Text &file) {
  constexpr auto reuses =
      std::to_array<std::string_view>({"none", "functions", "all"});
  Json steps = Json::array();
  for (const TracedStep &step : trace.steps) {
    steps.push_back(renderStep(step, file));
    steps.back()["reused"] = reuses[llvm::to_underlying(step.reuse)];
  }
  return {
      {"id", id}, {"inputOps", trace.input.ops}, {"steps", std::move(steps)}};
}

Json renderDiff(const Diff &diff) {
  Json hunks = Json::array();
  for (Hunk hunk : diff.hunks())
    hunks.push_back({hunk.begin, hunk.end});
  return {{"rows", diff.rows.size()}, {"hunks", std::move(hunks)}};
}

static Json renderSide(Id line, ArrayRef<Span> spans) {
  constexpr auto styles = std::to_array<std::string_view>(
      {"plain", "op", "value", "block", "symbol", "type", "attribute", "string",
       "number", "comment", "elided"});
  if (line == noId)
    return nullptr;
  Json rendered = Json::array();
  for (const Span &span : spans)
    rendered.push_back(Json::array(
        {span.text, styles[llvm::to_underlying(span.style)], span.isMarked}));
  return {{"line", line + 1}, {"spans", std::move(rendered)}};
}

Json renderRows(const Diff &diff, size_t begin, size_t end) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"same", "added", "removed", "changed", "moved"});
  Json rows = Json::array();
  for (size_t index = begin; index < std::min(end, diff.rows.size()); ++index) {
    const Row &row = diff.rows[index];
    HighlightedRow text = highlight(diff, row);
    rows.push_back({{"kind", kinds[llvm::to_underlying(row.kind)]},
                    {"before", renderSide(row.before, text.before)},
                    {"after", renderSide(row.after, text.after)}});
  }
  return rows;
}

} // namespace lens
