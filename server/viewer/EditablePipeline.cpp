#include "server/viewer/EditablePipeline.h"
#include "lib/Pipeline/Spelling.h"

namespace lens {

EditablePipeline::EditablePipeline(PipelineChoice choice)
    : choice(std::move(choice)) {
  if (std::optional<Pipeline> pipeline =
          llvm::expectedToOptional(this->choice.parse()))
    for (PassCall &call : pipeline->passes)
      entries.push_back({std::move(call)});
}

static Error apply(const Json &edit,
                   std::vector<EditablePipeline::Entry> &entries) {
  std::string action = edit.at("action");
  auto index = edit.at("index").get<size_t>();
  size_t target = edit.value("to", index);
  if (std::max(index, target) >= entries.size() + (action == "insert"))
    return createStringError("there is no such step");
  auto entry = entries.begin() + index;
  if (action == "insert") {
    Expected<Pipeline> added =
        parsePipeline(edit.at("passes").get<std::string>());
    if (!added)
      return added.takeError();
    for (PassCall &call : added->passes)
      entry = std::next(entries.insert(entry, {std::move(call)}));
  } else if (action == "remove") {
    entries.erase(entry);
  } else if (action == "switch") {
    entry->isOff = !entry->isOff;
  } else if (action == "move") {
    EditablePipeline::Entry moved = std::move(*entry);
    entries.erase(entry);
    entries.insert(entries.begin() + target, std::move(moved));
  } else {
    return createStringError("there is no action '" + action + "'");
  }
  return Error::success();
}

void EditablePipeline::keepSwitchedOff(const EditablePipeline &earlier) {
  auto count = [](ArrayRef<Entry> all, const Entry &wanted) {
    return llvm::count_if(all, [&](const Entry &entry) {
      return !entry.isOff && entry.call.name == wanted.call.name;
    });
  };
  for (auto [index, entry] : llvm::enumerate(earlier.entries))
    if (entry.isOff && count(entries, entry) <= count(earlier.entries, entry))
      entries.insert(entries.begin() + std::min(index, entries.size()), entry);
}

Expected<EditablePipeline> EditablePipeline::withEdit(const Json &edit) const {
  Expected<Pipeline> pipeline = choice.parse();
  if (!pipeline)
    return pipeline.takeError();
  EditablePipeline result = *this;
  if (Error error = apply(edit, result.entries))
    return error;
  pipeline->passes.clear();
  for (const Entry &entry : result.entries)
    if (!entry.isOff)
      pipeline->passes.push_back(entry.call);
  result.choice.text = spellPipeline(*pipeline);
  if (choice.source == PipelineSource::None)
    result.choice.source = PipelineSource::User;
  result.isEdited = true;
  return result;
}

} // namespace lens
