#include "server/viewer/Render.h"
#include "lib/Support/Strings.h"
#include "lib/Trace/UnmatchedAnchor.h"

namespace lens {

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

Json renderCounts(const OpCounts &counts) {
  return {{"added", counts.added},
          {"removed", counts.removed},
          {"changed", counts.changed},
          {"moved", counts.moved}};
}

static Json orNull(const std::string &text) {
  return text.empty() ? Json() : Json(text);
}

static Json renderCrashOp(const Crash::Op &op) {
  return {{"op", orNull(op.name)},
          {"file", orNull(op.file)},
          {"line", op.line == 0 ? Json() : Json(op.line)}};
}

static Json renderCrash(const Crash &crash) {
  auto ifKnown = [](const Crash::Op &op) {
    return op.name.empty() ? Json() : renderCrashOp(op);
  };
  Json rendered = renderCrashOp(crash.op);
  rendered.update(
      {{"chunk", crash.chunk ? Json(*crash.chunk + 1) : Json()},
       {"innerPass", orNull(crash.innerPass)},
       {"function", orNull(crash.function)},
       {"pattern",
        orNull(crash.pattern.empty() ? crash.transform.name : crash.pattern)},
       {"transform", ifKnown(crash.transform)},
       {"lastTouched", ifKnown(crash.lastTouched)},
       {"stack", crash.stack}});
  return rendered;
}

Json renderStep(const TracedStep &step, const Text &file) {
  Json rendered = {
      {"pass", step.name.pass},
      {"options", step.name.options},
      {"anchor", step.name.anchor},
      {"status", nameOf(step.outcome.status)},
      {"milliseconds", std::round(step.outcome.milliseconds * 1000) / 1000},
      {"ops", step.counts.ops},
      {"output", abbreviate(step.outcome.output, maxOutputBytes)},
      {"problems", renderProblems(diagnosticsToShow(step), file)}};
  rendered.update(renderCounts(step.counts.changes));
  if (step.outcome.succeeded())
    for (unsigned chunk : step.outcome.failedChunks)
      rendered["failedChunks"].push_back(chunk + 1);
  if (step.outcome.isAnnounced)
    rendered["failedAsExpected"] = true;
  for (const Crash &crash : step.outcome.crashes)
    (rendered.contains("crash") ? rendered["otherCrashes"].emplace_back()
                                : rendered["crash"]) = renderCrash(crash);
  return rendered;
}

static Json renderSide(const KeyedListing &listing, Id line,
                       ArrayRef<Span> spans) {
  constexpr auto styles = std::to_array<std::string_view>(
      {"plain", "op", "value", "block", "symbol", "type", "attribute", "string",
       "number", "comment", "elided", "hint"});
  if (line == noId)
    return nullptr;
  Json rendered = Json::array();
  for (const Span &span : spans) {
    Json &entry = rendered.emplace_back(Json::array(
        {span.text, styles[llvm::to_underlying(span.style)], span.isMarked}));
    if (span.name != noId)
      entry.push_back(
          {span.name, listing.names[span.name].definition, span.result});
  }
  return {{"line", line + 1},
          {"startsOp", listing.startsOp(line)},
          {"spans", std::move(rendered)}};
}

Json renderRow(const Diff &diff, const Row &row, const HighlightedRow &text) {
  constexpr auto kinds = std::to_array<std::string_view>(
      {"same", "added", "removed", "changed", "moved", "replaced"});
  return {{"kind", kinds[llvm::to_underlying(row.kind)]},
          {"before", renderSide(diff.before, row.before, text.before)},
          {"after", renderSide(diff.after, row.after, text.after)}};
}

} // namespace lens
