// The heuristics that find structure in custom syntax without knowing its
// dialect. Each looks at a few tokens around the cursor, and none moves it.

#ifndef LENS_SYNTAX_TOKENSTREAM_H
#define LENS_SYNTAX_TOKENSTREAM_H

#include "lib/Syntax/Lexer.h"

namespace lens {

/// A cursor over the tokens of one chunk, without its comments. It reads no
/// further than it is asked to look.
class TokenStream {
public:
  TokenStream(const Text &text, Range range);

  /// The token at `distance` from the cursor, or an `End`. It can look back by
  /// two.
  Token peek(ptrdiff_t distance = 0) const {
    size_t index = position + distance;
    return index < limit && (index < tokens.size() || readUpTo(index))
               ? tokens[index]
               : Token();
  }
  StringRef spelling(ptrdiff_t distance = 0) const {
    return text[peek(distance).range];
  }
  bool atEnd() const { return peek().is(TokenKind::End); }
  Token take() {
    Token token = peek();
    ++position;
    return token;
  }
  /// Goes on after the token that starts at `offset`.
  void skipPast(Offset offset);
  /// Frees the tokens that are too far behind to be looked at.
  void discardOldTokens();
  /// No answer so far depends on a byte from here on.
  Offset readLimit() const { return lexer.readLimit(); }

  /// Hides all but the next `count` tokens, until the limit is lifted.
  void limitTo(size_t count) { limit = position + count; }
  void liftLimit() { limit = noLimit; }
  bool isLimited() const { return limit != noLimit; }

  /// The tokens in `%a, %b:2 =` at the cursor, or 0.
  size_t resultListLength(ptrdiff_t distance = 0) const;
  /// The tokens in `^label(...):` at the cursor, or 0.
  size_t blockHeaderLength() const;
  bool startsDeclaration() const;
  /// Whether the cursor has left `op`, and is at the start of another.
  bool startsOpAfter(const Token &op, bool insideBrackets) const;
  /// Whether the `{` at the cursor opens a region, and not a dictionary.
  bool opensRegion() const;
  /// Whether the `{` at the cursor is clearly followed by an op, and so opens a
  /// region even if the text before it is broken.
  bool surelyOpensRegion() const;
  /// Whether the `(` at the cursor opens a list such as `(%i, %j) in`.
  bool opensBindingList() const;
  bool startsFunction() const;

  /// The function at the cursor, as its indentation delimits it.
  struct FunctionExtent {
    size_t length = 0;
    bool bracesMatch = true;
    /// Whether the next function would be a direct child of this one, which is
    /// never valid.
    bool containsNext = false;
  };
  FunctionExtent measureFunction() const;

private:
  static constexpr size_t lookBehind = 2;
  static constexpr size_t noLimit = std::numeric_limits<size_t>::max();

  LLVM_ATTRIBUTE_NOINLINE bool readUpTo(size_t index) const;
  bool followsContinuation() const;
  bool isQualifiedOpName(ptrdiff_t distance) const;
  size_t indentationOf(const Token &token) const;

  const Text &text;
  Offset end;
  mutable Lexer lexer;
  mutable std::vector<Token> tokens;
  size_t position = lookBehind;
  size_t limit = noLimit;
};

} // namespace lens

#endif
