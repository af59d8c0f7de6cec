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
                                     std::optional<size_t> runLine) {
  std::vector<RunLine> runLines = findRunLines(file.text(), file.name);
  PipelineChoice choice = runLine && *runLine < runLines.size()
                              ? runLines[*runLine].pipeline
                              : findFilePipeline(file.text(), runLines);
  if (!choice.isFromFile())
    choice = {.source = PipelineSource::RunLine, .splitsChunks = false};
  choice.problem.clear();
  return choice;
}

static Expected<EditablePipeline> readEdited(const Json &saved,
                                             const Snapshot &file,
                                             std::optional<size_t> runLine) {
  PipelineChoice choice = saved.at("isConfined") == false
                              ? PipelineChoice{"", PipelineSource::User}
                              : confinedChoice(file, runLine);
  choice.text = saved.at("pipeline");
  EditablePipeline edited(std::move(choice));
  edited.isEdited = true;
  for (const Json &index : saved.at("off"))
    if (Error error = edited.withEdit({{"action", "switch"}, {"index", index}})
                          .moveInto(edited))
      return error;
  return edited;
}

Json Viewer::choices() const {
  return {{"pipeline", request.text},
          {"runLine", request.runLine},
          {"edited", request.edited ? renderEdited(*request.edited) : Json()},
          {"chunk", part.chunk},
          {"compilation", part.compilation}};
}

Error Viewer::restore(const Json &saved) {
  std::scoped_lock lock(mutex);
  if (saved == state.choices)
    return Error::success();
  if (!input)
    return createStringError("that document is not open");
  PipelineRequest restored{saved.at("pipeline"),
                           saved.at("runLine").get<std::optional<size_t>>()};
  if (const Json &edited = saved.at("edited"); !edited.is_null())
    if (Error error = readEdited(edited, *input, restored.runLine)
                          .moveInto(restored.edited))
      return error;
  part = {saved.at("compilation"),
          saved.at("chunk").get<std::optional<unsigned>>()};
  request = std::move(restored);
  undoStack.clear();
  restart();
  return Error::success();
}

} // namespace lens
