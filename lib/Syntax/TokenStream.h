// The guesses that find structure in custom syntax without knowing its dialect.
// Each looks at a few tokens around the cursor, and none moves it.

#ifndef LENS_SYNTAX_TOKENSTREAM_H
#define LENS_SYNTAX_TOKENSTREAM_H

#include "lib/Syntax/Lexer.h"

namespace lens {

/// A cursor over the tokens of one chunk, without its comments.
class TokenStream {
public:
  TokenStream(const Text &text, Range range);

  /// The token at `distance` from the cursor, or an `End`.
  const Token &peek(ptrdiff_t distance = 0) const {
    size_t index = position + distance;
    return index < limit ? tokens[index] : end;
  }
  StringRef spelling(ptrdiff_t distance = 0) const {
    return text[peek(distance).range];
  }
  bool atEnd() const { return position >= limit; }
  const Token &take() { return tokens[position++]; }
  /// Hides all but the next `count` tokens, until the limit is lifted.
  void limitTo(size_t count) { limit = position + count; }
  void liftLimit() { limit = tokens.size(); }

  /// The tokens in `%a, %b:2 =` at the cursor, or 0.
  size_t resultListLength() const;
  /// The tokens in `^label(...):` at the cursor, or 0.
  size_t blockHeaderLength() const;
  bool startsDeclaration() const;
  /// Whether the cursor has left `op`, and is at the start of another.
  bool startsOpAfter(const Token &op, bool insideBrackets) const;
  /// Whether the `{` at the cursor opens a region, and not a dictionary.
  bool opensRegion() const;
  /// Whether the `(` at the cursor opens a list such as `(%i, %j) in`.
  bool opensBindingList() const;
  /// The tokens of the function at the cursor, going by indentation, if its
  /// braces do not match and so cannot tell; or 0.
  size_t brokenFunctionLength() const;

private:
  bool followsContinuation() const;
  bool isQualifiedOpName(ptrdiff_t distance) const;
  size_t indentationOf(const Token &token) const;

  const Text &text;
  std::vector<Token> tokens;
  Token end;
  size_t position = 0;
  size_t limit = 0;
  bool bracesMatch = true;
};

} // namespace lens

#endif
