#include "server/viewer/ViewerState.h"
#include "lib/Support/Strings.h"
#include "server/viewer/Render.h"
#include "server/viewer/ShownTrace.h"

namespace lens {

constexpr size_t maxRunLineBytes = 200;

static Json renderSteps(const ShownTrace &shown, size_t first, size_t end) {
  constexpr auto reuses =
      std::to_array<std::string_view>({"none", "functions", "all"});
  std::vector<int64_t> entryOfCall;
  for (auto [index, entry] : llvm::enumerate(shown.pipeline.entries))
    if (!entry.isOff)
      entryOfCall.push_back(static_cast<int64_t>(index));

  Json steps = Json::array();
  for (size_t number : llvm::seq(first, end)) {
    const TracedStep &step = shown.trace.steps[number];
    Json &rendered = steps.emplace_back(renderStep(step, shown.file->text()));
    rendered["reused"] = reuses[llvm::to_underlying(step.reuse)];
    rendered["leftNoIR"] = step.hasLeftNoIR();
    rendered["wasRefused"] = step.outcome.wasRefused;
    if (step.outcome.limit != ExceededLimit::None)
      rendered["limit"] = nameOf(step.outcome.limit);
    rendered["isPartlyKnown"] = step.outcome.isPartlyKnown;
    if (auto inner = shown.inner.find(number); inner != shown.inner.end())
      rendered["inner"] = renderTrace(*inner->second);
    rendered["entry"] = step.name.call ? entryOfCall[*step.name.call] : -1;
    if (step.provenance && step.provenance->illegalOp != noId) {
      const StepIR &input = *shown.trace.steps[number - 1].ir;
      rendered["illegalLine"] =
          input.ops()[step.provenance->illegalOp].line + 1;
    }
  }
  return steps;
}

Json renderTrace(const ShownTrace &shown) {
  Json entries = Json::array();
  for (const auto &[call, ordinal, isOff] : shown.pipeline.entries)
    entries.push_back(
        {{"name", call.name}, {"ordinal", ordinal}, {"isOff", isOff}});
  const Capabilities &capabilities = shown.trace.capabilities;
  return {{"id", shown.id},
          {"capabilities",
           {{"hasPipeline", capabilities.hasPipeline},
            {"hasTimes", capabilities.hasTimes},
            {"hasPatterns", capabilities.hasPatterns},
            {"canReplay", capabilities.canReplay},
            {"holdsAllIR", capabilities.holdsAllIR},
            {"isParsed", capabilities.isParsed}}},
          {"entries", std::move(entries)},
          {"outerSteps", shown.outerSteps},
          {"steps",
           renderSteps(shown, shown.outerSteps, shown.trace.steps.size())}};
}

static Json renderCursor(const EditorCursor &cursor) {
  if (cursor.move == 0)
    return nullptr;
  return {
      {"line", cursor.line + 1}, {"move", cursor.move}, {"view", cursor.view}};
}

static Json renderState(const ViewerState &state, bool withTrace) {
  const RunStatus &status = state.status;
  Json runLines = Json::array();
  for (const RunLine &runLine : status.runLines)
    runLines.push_back(
        {{"line", status.file->lineOf(runLine.range.begin) + 1},
         {"pipeline", abbreviate(runLine.pipeline.text, maxRunLineBytes)},
         {"isRefused", !runLine.pipeline.problem.empty()}});
  Json compilations = Json::array();
  for (const auto &[name, steps] : status.compilations)
    compilations.push_back({{"name", name}, {"steps", steps}});
  Json chunks = Json::array();
  for (const auto &[line, name] : status.chunks)
    chunks.push_back({{"line", line + 1}, {"name", name}});
  std::optional<unsigned> chunk = status.pipeline.chunk;
  Json rendered = {{"name", state.name},
                   {"hasEditor", state.hasEditor},
                   {"tool", state.tool},
                   {"busy", state.isBusy},
                   {"runLines", std::move(runLines)},
                   {"runLine", status.runLine},
                   {"canUndo", state.canUndo},
                   {"pipeline", status.pipeline.text},
                   {"pipelineSource", nameOf(status.pipeline.source)},
                   {"isPipelineEdited", status.isPipelineEdited},
                   {"compilations", std::move(compilations)},
                   {"compilation", status.compilation},
                   {"choices", state.choices},
                   {"chunks", std::move(chunks)},
                   {"chunk", chunk ? Json(*chunk + 1) : Json()},
                   {"notes", status.pipeline.notes},
                   {"pipelineError", nullptr},
                   {"problems", renderProblems(status.problems, *status.file)},
                   {"cursor", renderCursor(state.cursor)}};
  if (status.pipelineError)
    rendered["pipelineError"] =
        renderPipelineError(*status.pipelineError, status.pipeline.text);
  if (withTrace)
    rendered["trace"] = state.shown ? renderTrace(*state.shown) : Json();
  return rendered;
}

std::vector<Json> EventRenderer::eventsFor(const ViewerState &state) {
  Sent now{state.version, state.cursor.move};
  if (state.shown) {
    now.traceId = state.shown->id;
    now.steps = state.shown->trace.steps.size();
    now.firstPending = state.shown->trace.next();
  }
  std::vector<Json> events;
  auto add = [&](const char *name, Json data) {
    events.push_back({{"event", name}, {"data", std::move(data)}});
  };
  bool needsTrace =
      !sent || sent->traceId != now.traceId || sent->steps != now.steps;
  // Steps end in order, and do not change afterwards.
  if (!needsTrace && sent->firstPending < now.firstPending)
    add("steps", {{"first", sent->firstPending},
                  {"steps", renderSteps(*state.shown, sent->firstPending,
                                        now.firstPending)}});
  if (needsTrace || sent->version != now.version)
    add("state", renderState(state, needsTrace));
  else if (sent->cursorMove != now.cursorMove)
    add("cursor", renderCursor(state.cursor));
  sent = now;
  return events;
}

} // namespace lens
