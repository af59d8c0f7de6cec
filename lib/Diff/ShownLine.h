// One line of a listing, as tokens that can be marked, and as styled text.

#ifndef LENS_DIFF_SHOWNLINE_H
#define LENS_DIFF_SHOWNLINE_H

#include "lib/Diff/ShownListing.h"
#include "lib/Syntax/Lexer.h"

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
  /// Is not on the line: the value of an alias that has kept only its name.
  Hint,
};

struct Span {
  std::string text;
  Style style = Style::Plain;
  /// Whether a changed or moved line differs from its partner here.
  bool isMarked = false;
  /// For a value, a block or an alias: its name in the listing.
  Id name = noId;
  /// Which result of its definition it is. A whole group has none.
  std::optional<unsigned> result;
};

struct ShownToken : Token {
  /// The text between it and the token before.
  StringRef gap;
  /// If it is a whole name of the listing.
  Id name = noId;
  bool isMarked = false;
  bool isHint = false;
};

/// A huge line or token is shown in part. Refers to the listing.
class ShownLine {
public:
  ShownLine(const ShownListing &shown, unsigned line,
            bool withLocations = false);

  std::vector<ShownToken> tokens;

  /// One for each token. They are equal if the tokens mean the same.
  std::vector<Key> keys(function_ref<Key(Id)> keyOfName) const;
  std::vector<StringRef> markedAliases() const;
  /// Puts the value of one of those after its first marked use.
  void expandAlias(StringRef alias);
  std::vector<Span> spans() const;

private:
  std::vector<ShownToken> read(Range range, ArrayRef<Range> hidden) const;
  bool isMarkedAlias(const ShownToken &token) const;
  Span spanOf(size_t index) const;
  Style styleOf(size_t index) const;
  Style styleOfWord(size_t index) const;
  bool isSize(size_t index) const;

  const ShownListing &shown;
  const KeyedListing &listing;
  unsigned line;
};

} // namespace lens

#endif
