#include "server/viewer/EditablePipeline.h"
#include "lib/Diff/Align.h"
#include "lib/Pipeline/Spelling.h"

namespace lens {

EditablePipeline::EditablePipeline(PipelineChoice choice)
    : choice(std::move(choice)), original(this->choice.text) {
  if (std::optional<Pipeline> pipeline =
          llvm::expectedToOptional(this->choice.parse()))
    for (PassCall &call : pipeline->passes)
      entries.push_back(makeEntry(std::move(call)));
}

EditablePipeline::Entry EditablePipeline::makeEntry(PassCall call) {
  unsigned ordinal = ++lastOrdinals[call.name];
  return {std::move(call), ordinal};
}

Error EditablePipeline::apply(const Json &edit) {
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
      entry = std::next(entries.insert(entry, makeEntry(std::move(call))));
  } else if (action == "remove") {
    entries.erase(entry);
  } else if (action == "switch") {
    entry->isOff = !entry->isOff;
  } else if (action == "move") {
    Entry moved = std::move(*entry);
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

std::vector<EntryId> EditablePipeline::ids() const {
  std::vector<EntryId> all;
  all.reserve(entries.size());
  for (const Entry &entry : entries)
    all.push_back({entry.call.name, entry.ordinal});
  return all;
}

void EditablePipeline::keepIds(ArrayRef<EntryId> earlier) {
  auto keyOf = [](const EntryId &id) -> Key {
    return llvm::hash_value(id.name);
  };
  auto before = llvm::map_to_vector(earlier, keyOf);
  auto after = llvm::map_to_vector(ids(), keyOf);
  for (Entry &entry : entries)
    entry.ordinal = 0;
  std::set<EntryId> taken;
  for (Match match : align({{before, after}}))
    if (taken.insert(earlier[match.before]).second)
      entries[match.after].ordinal = earlier[match.before].ordinal;
  // One that was moved in the text finds its own id free.
  std::map<std::string, unsigned> lastTried;
  for (Entry &entry : entries) {
    const std::string &name = entry.call.name;
    while (entry.ordinal == 0)
      if (unsigned ordinal = ++lastTried[name];
          !taken.contains({name, ordinal}))
        entry.ordinal = ordinal;
    lastOrdinals[name] = std::max(lastOrdinals[name], entry.ordinal);
  }
}

bool EditablePipeline::hasSwitchedOff() const {
  return llvm::any_of(entries, std::mem_fn(&Entry::isOff));
}

bool EditablePipeline::isEdited() const {
  if (choice.text == original)
    return false;
  std::optional<Pipeline> unedited =
      llvm::expectedToOptional(parsePipeline(original));
  std::optional<Pipeline> edited =
      llvm::expectedToOptional(parsePipeline(choice.text));
  return !unedited || !edited ||
         spellCalls(unedited->passes) != spellCalls(edited->passes);
}

Expected<EditablePipeline> EditablePipeline::withEdit(const Json &edit) const {
  Expected<Pipeline> pipeline = choice.parse();
  if (!pipeline)
    return pipeline.takeError();
  EditablePipeline result = *this;
  if (Error error = result.apply(edit))
    return error;
  pipeline->passes.clear();
  for (const Entry &entry : result.entries)
    if (!entry.isOff)
      pipeline->passes.push_back(entry.call);
  result.choice.text = spellPipeline(*pipeline);
  if (choice.source == PipelineSource::None)
    result.choice.source = PipelineSource::User;
  return result;
}

} // namespace lens
