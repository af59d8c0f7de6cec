#include "lib/Support/Strings.h"

namespace lens {

size_t findFast(StringRef text, StringRef word, size_t from) {
  StringRef rest = text.substr(from);
  const void *found =
      memmem(rest.data(), rest.size(), word.data(), word.size());
  return found ? static_cast<const char *>(found) - text.data()
               : StringRef::npos;
}

StringRef takeWholeCharacters(StringRef text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && continuesCharacter(text[bytes]))
    --bytes;
  return text.take_front(bytes);
}

std::string abbreviate(StringRef text, size_t bytes) {
  if (text.size() <= bytes)
    return text.str();
  return takeWholeCharacters(text, bytes).str() + "…";
}

size_t utf16Length(StringRef text) {
  size_t units = 0;
  for (char byte : text)
    units += unitsOf(byte, Encoding::UTF16);
  return units;
}

std::string countOf(size_t count, StringRef noun) {
  return formatv("{0:N} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string suggestNearest(StringRef word, ArrayRef<std::string> candidates) {
  if (candidates.empty())
    return "";
  word = word.take_front(100);
  // People leave out whole words, as in `scf-to-cf`, as often as they mistype.
  auto distance = [&](StringRef candidate) {
    unsigned edits = word.edit_distance_insensitive(candidate);
    bool isAbridged = word.size() > 4 && candidate.contains(word);
    return std::pair(isAbridged ? std::min(edits, 2U) : edits, edits);
  };
  return formatv(" Did you mean '{0}'?",
                 *std::ranges::min_element(candidates, {}, distance));
}

} // namespace lens
