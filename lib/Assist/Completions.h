// What can be typed at a cursor, in IR or in a pipeline.

#ifndef LENS_ASSIST_COMPLETIONS_H
#define LENS_ASSIST_COMPLETIONS_H

#include "lib/Syntax/Text.h"

namespace lens {

enum class CompletionKind : uint8_t {
  Keyword,
  Op,
  /// A type or an attribute.
  Literal,
  Alias,
  Dialect,
  Value,
  Block,
  Symbol,
  Pass,
  Option,
};

struct Completion {
  CompletionKind kind = CompletionKind::Keyword;
  std::string label;
  /// A few words of plain text.
  std::string detail;
  /// Markdown.
  std::string documentation;

  /// A label such as `i<N>` leaves the number to the user.
  StringRef insertion() const {
    return kind == CompletionKind::Literal ? StringRef(label).split('<').first
                                           : label;
  }
};

/// Matching the items against what is typed is left to the reader.
struct Completions {
  /// What is typed already, and any item replaces. It ends at the cursor.
  Range typed;
  std::vector<Completion> items;
  /// Whether there were too many to list, so that typing on may bring others.
  bool isPartial = false;
};

} // namespace lens

#endif
