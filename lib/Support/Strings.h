// Small helpers for text that is shown to users.

#ifndef LENS_SUPPORT_STRINGS_H
#define LENS_SUPPORT_STRINGS_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Whether `byte` is a later part of a character in UTF-8.
inline bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

enum class Encoding : uint8_t { UTF8, UTF16, UTF32 };

/// What one byte of UTF-8 adds to the length of its text in `encoding`.
inline unsigned unitsOf(char byte, Encoding encoding) {
  if (encoding == Encoding::UTF8)
    return 1;
  if (encoding == Encoding::UTF16 && (byte & 0xF0) == 0xF0)
    return 2;
  return continuesCharacter(byte) ? 0 : 1;
}

inline bool looksLikeBytecode(StringRef contents) {
  return contents.starts_with("ML\xefR");
}

/// Like `StringRef::find`, but several times faster over a whole file.
size_t findFast(StringRef text, StringRef word, size_t from = 0);

/// The longest prefix of at most `bytes` that ends between two characters.
StringRef takeWholeCharacters(StringRef text, size_t bytes);

/// `text`, or its first `bytes` and an ellipsis.
std::string abbreviate(StringRef text, size_t bytes);

/// How many UTF-16 units the same text would take, as JavaScript counts.
size_t utf16Length(StringRef text);

/// "1 op", "2 ops".
std::string countOf(size_t count, StringRef noun);

/// " Did you mean 'x'?" for the candidate nearest to `word`; or nothing.
std::string suggestNearest(StringRef word, ArrayRef<std::string> candidates);

} // namespace lens

#endif
