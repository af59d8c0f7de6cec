// Turns the rows of a diff into styled text.

#ifndef LENS_DIFF_HIGHLIGHT_H
#define LENS_DIFF_HIGHLIGHT_H

#include "lib/Diff/Diff.h"

namespace lens {

enum class Style : uint8_t {
  Plain,
  Op,
  Value,
  Block,
  Symbol,
  Type,
  Attribute,
  String,
  Number,
  Comment,
  /// Stands for text too long to show.
  Elided,
};

struct Span {
  std::string text;
  Style style = Style::Plain;
  /// Whether a changed or moved line differs from its partner here.
  bool isMarked = false;
  /// For a value or a block: its name in the listing.
  Id name = noId;
};

struct HighlightedRow {
  std::vector<Span> before;
  std::vector<Span> after;
};

HighlightedRow highlight(const Diff &diff, const Row &row);

} // namespace lens

#endif
