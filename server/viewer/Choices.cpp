// What the user has chosen, as the page's `Choices`. An editor keeps them, and
// gives them to a viewer that takes this one's place.

#include "lib/Pipeline/Spelling.h"
#include "server/viewer/Viewer.h"

namespace lens {

static Json renderEdited(const EditablePipeline &edited) {
  std::string text = edited.choice.text;
  Json off = Json::array();
  if (std::optional<Pipeline> all =
          llvm::expectedToOptional(edited.choice.parse())) {
    all->passes.clear();
    for (auto [index, entry] : llvm::enumerate(edited.entries)) {
      all->passes.push_back(entry.call);
      if (entry.isOff)
        off.push_back(index);
    }
    if (!off.empty())
      text = spellPipeline(*all);
  }
  return {{"pipeline", std::move(text)},
          {"off", std::move(off)},
          {"isConfined", edited.choice.isFromFile()}};
}

/// The file may have lost its pipeline, and the edited one is still confined.
static PipelineChoice confinedChoice(const Snapshot &file,
                                     std::optional<ChosenRunLine> runLine) {
  std::vector<RunLine> runLines = findRunLines(file.text(), file.name);
  PipelineChoice choice = runLine && runLine->follow(runLines)
                              ? runLines[runLine->index].pipeline
                              : findFilePipeline(file.text(), runLines);
  if (!choice.isFromFile())
    choice = {.source = PipelineSource::RunLine, .splitsChunks = false};
  choice.problem.clear();
  return choice;
}

/// `unedited` is the pipeline that the edits were made to.
static Expected<EditablePipeline> readEdited(const Json &saved,
                                             const PipelineChoice &unedited) {
  PipelineChoice choice = unedited;
  choice.text = saved.at("pipeline");
  EditablePipeline edited(std::move(choice));
  edited.original = unedited.text;
  for (const Json &index : saved.at("off"))
    if (Error error = edited.withEdit({{"action", "switch"}, {"index", index}})
                          .moveInto(edited))
      return error;
  return edited;
}

Json Viewer::choices() const {
  Json ids = Json::array();
  for (const auto &[name, ordinal] : request.ids)
    ids.push_back({{"name", name}, {"ordinal", ordinal}});
  const std::optional<ChosenRunLine> &runLine = request.runLine;
  return {{"pipeline", request.text},
          {"runLine", runLine ? Json(runLine->index) : Json()},
          {"runLines", runLine ? Json(runLine->pipelines) : Json::array()},
          {"edited", request.edited ? renderEdited(*request.edited) : Json()},
          {"entries", std::move(ids)},
          {"chunk", part.chunk},
          {"compilation", part.compilation}};
}

Error Viewer::restore(const Json &saved) {
  std::scoped_lock lock(mutex);
  if (saved == state.choices)
    return Error::success();
  if (!input)
    return createStringError("that document is not open");
  PipelineRequest restored{.text = saved.at("pipeline")};
  if (const Json &runLine = saved.at("runLine"); !runLine.is_null())
    restored.runLine = {runLine.get<size_t>(),
                        saved.value("runLines", std::vector<std::string>())};
  for (const Json &id : saved.value("entries", Json::array()))
    restored.ids.push_back({id.at("name"), id.at("ordinal")});
  if (const Json &edited = saved.at("edited"); !edited.is_null()) {
    PipelineChoice unedited =
        edited.at("isConfined") == false
            ? PipelineChoice{restored.text, PipelineSource::User}
            : confinedChoice(*input, restored.runLine);
    if (Error error = readEdited(edited, unedited).moveInto(restored.edited))
      return error;
    restored.edited->keepIds(restored.ids);
  }
  part = {saved.at("compilation"),
          saved.at("chunk").get<std::optional<unsigned>>()};
  request = std::move(restored);
  undoStack.clear();
  restart();
  return Error::success();
}

} // namespace lens
