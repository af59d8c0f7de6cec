#include "server/viewer/ChosenRunLine.h"
#include "lib/Diff/Align.h"

namespace lens {

static std::optional<size_t> findAgain(size_t index, ArrayRef<std::string> old,
                                       ArrayRef<std::string> now) {
  auto keyOf = [](StringRef text) -> Key { return llvm::hash_value(text); };
  auto before = llvm::map_to_vector(old, keyOf);
  auto after = llvm::map_to_vector(now, keyOf);
  // The lines between its nearest neighbours that are unchanged.
  Match first{0, 0};
  size_t end = now.size();
  for (Match match : align({{before, after}})) {
    if (match.before == index)
      return match.after;
    if (match.before > index) {
      end = match.after;
      break;
    }
    first = {match.before + 1, match.after + 1};
  }
  if (const auto *moved = llvm::find(now, old[index]); moved != now.end())
    return moved - now.begin();
  size_t edited = first.after + (index - first.before);
  if (edited < end && !llvm::is_contained(old, now[edited]))
    return edited;
  return std::nullopt;
}

bool ChosenRunLine::follow(ArrayRef<RunLine> runLines) {
  std::vector<std::string> now;
  for (const RunLine &line : runLines)
    now.push_back(line.pipeline.text);
  std::optional<size_t> found =
      index < pipelines.size() ? findAgain(index, pipelines, now) : index;
  if (!found || *found >= now.size())
    return false;
  *this = {*found, std::move(now)};
  return true;
}

} // namespace lens
