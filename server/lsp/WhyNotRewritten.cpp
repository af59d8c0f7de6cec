// The question "Why was this op not rewritten?", and its answer.

#include "lib/Edit/LikelyPasses.h"
#include "server/lsp/Handlers.h"
#include "server/viewer/ExplanationWriter.h"
#include "server/viewer/RenderOps.h"

namespace lens {

constexpr size_t maxRunLinesOffered = 2;
constexpr size_t maxConversionsOffered = 2;

/// A RUN line is read from the file again, so that its passes stay confined.
static Expected<PipelineChoice> pipelineOf(const Query &query) {
  Json runLine = query.params.value("runLine", Json());
  if (runLine.is_null())
    return PipelineChoice{query.params.at("pipeline"), PipelineSource::User};
  std::vector<RunLine> runLines =
      findRunLines(query.snapshot->text(), query.snapshot->name);
  if (runLine.get<size_t>() >= runLines.size())
    return createStringError("the file has no such RUN line");
  return runLines[runLine.get<size_t>()].pipeline;
}

Expected<Json> onWhyNotRewritten(const Query &query) {
  Id op = opOnLine(query.listing(), query.cursor());
  if (op == noId)
    return createStringError("there is no op at the cursor");
  Expected<PipelineChoice> pipeline = pipelineOf(query);
  if (!pipeline)
    return pipeline.takeError();
  Expected<OpExplanation> explanation = explainOp(
      query.session.workers, *query.snapshot, op, *pipeline, query.stop);
  if (!explanation)
    return explanation.takeError();

  if (query.params.value("showMessage", false))
    query.session.connection.showMessage(
        MessageType::Information,
        ExplanationWriter(/*isMarkdown=*/false).describe(*explanation));
  Json steps = Json::array();
  for (const StepExplanation &step : explanation->steps)
    steps.push_back(renderExplanation(step));
  return Json{{"op", explanation->name},
              {"steps", std::move(steps)},
              {"markdown",
               ExplanationWriter(/*isMarkdown=*/true).describe(*explanation)}};
}

static std::vector<std::string> likelyRewriters(const Listing &listing, Id op) {
  StringRef dialect = listing.opName(op).split('.').first;
  std::vector<std::string> passes = {"canonicalize"};
  for (StringRef pass : likelyPasses(listing, op, listing.ops[op].range.begin))
    if (passes.size() <= maxConversionsOffered &&
        (pass.contains((dialect + "-to-").str()) ||
         pass == ("lower-" + dialect).str()))
      passes.push_back(pass.str());
  return passes;
}

/// The first and the last pass. Empty if the pipeline is wrong.
static std::string labelOf(const PipelineChoice &choice) {
  std::optional<Pipeline> pipeline = llvm::expectedToOptional(choice.parse());
  if (!pipeline || pipeline->passes.empty())
    return "";
  if (pipeline->passes.size() == 1)
    return pipeline->passes.front().name;
  return formatv("{0}, …, {1}", pipeline->passes.front().name,
                 pipeline->passes.back().name);
}

void appendQuestions(const Query &query, Json &actions) {
  // These actions fit every op, so they are given only when asked for.
  // Otherwise the editor would show its light bulb on each line.
  constexpr int automatic = 2;
  if (query.params.value("/context/triggerKind"_json_pointer, Json()) ==
          automatic ||
      query.params.value("/context/only"_json_pointer, Json()).is_array())
    return;
  const Listing &listing = query.listing();
  Id op = opOnLine(listing, query.selection().begin);
  if (op == noId || listing.ops[op].kind != OpKind::Plain)
    return;

  auto offer = [&](const std::string &label, Json argument) {
    std::string title = "Why was this op not rewritten by " + label + "?";
    argument["uri"] = query.uri;
    argument["position"] = query.params.at("range").at("start");
    argument["showMessage"] = true;
    actions.push_back(
        {{"title", title},
         {"command", makeCommand(title, whyNotRewrittenCommand, argument)}});
  };
  std::vector<RunLine> runLines =
      findRunLines(listing.text, query.snapshot->name);
  for (auto [index, runLine] :
       llvm::enumerate(ArrayRef(runLines).take_front(maxRunLinesOffered)))
    if (std::string label = labelOf(runLine.pipeline); !label.empty())
      offer(formatv("{0} (line {1})", label,
                    listing.text.lineOf(runLine.range.begin) + 1),
            {{"runLine", index}});
  if (runLines.empty())
    for (const std::string &pass : likelyRewriters(listing, op))
      offer(pass, {{"pipeline", pass}});
}

} // namespace lens
