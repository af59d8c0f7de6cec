// Small helpers for text that is shown to users.

#ifndef LENS_SUPPORT_STRINGS_H
#define LENS_SUPPORT_STRINGS_H

#include "lib/Support/LLVM.h"

namespace lens {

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
