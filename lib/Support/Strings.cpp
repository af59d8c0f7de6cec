#include "lib/Support/Strings.h"

namespace lens {

size_t findFast(StringRef text, StringRef word, size_t from) {
  // The compiler vectorizes the inner loop.
  constexpr size_t stride = 64;
  auto mayStartIn = [&](const char *part) {
    unsigned char found = 0;
    for (size_t at = 0; at < stride; ++at)
      found |= static_cast<int>(part[at] == word.front()) &
               static_cast<int>(part[at + word.size() - 1] == word.back());
    return found != 0;
  };
  for (; !word.empty() && from + stride + word.size() < text.size();
       from += stride)
    if (mayStartIn(text.data() + from))
      if (size_t at = text.substr(from, stride + word.size()).find(word);
          at != StringRef::npos)
        return from + at;
  return text.find(word, from);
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
