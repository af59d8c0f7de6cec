// MLIR's tokens, in text that need not be valid.

#ifndef LENS_SYNTAX_LEXER_H
#define LENS_SYNTAX_LEXER_H

#include "lib/Syntax/Text.h"

namespace lens {

enum class TokenKind : uint8_t {
  Word,      // arith.addi
  Value,     // %x
  Block,     // ^bb0
  Symbol,    // @f
  Attribute, // #map
  Type,      // !tile
  String,
  Number,
  Comment,
  Metadata, // A whole {-# ... #-}
  Arrow,    // ->
  Punctuation,
  End,
};

struct Token {
  Range range;
  TokenKind kind = TokenKind::End;
  /// The character, if this is punctuation.
  char mark = 0;
  bool startsLine = false;

  bool is(TokenKind other) const { return kind == other; }
  bool is(char other) const { return mark == other; }
};

/// Every byte but white space belongs to some token.
class Lexer {
public:
  Lexer(const Text &text, Range range) : Lexer(text.str(), range) {}
  /// A null byte must follow `text`.
  Lexer(StringRef text, Range range)
      : source(text.take_front(range.end)), cursor(range.begin) {}

  /// Gives `End` tokens once the range is used up.
  Token next() {
    Token token;
    read(token);
    return token;
  }
  /// The same, into a new token, which is quicker where that is in an array.
  void read(Token &token);
  /// The tokens so far depend on no byte from here on.
  Offset readLimit() const { return cursor + 2; }

private:
  TokenKind skipToken();
  void skipString();
  void skipNumber();
  void skipMetadata();
  template <typename Predicate>
  void skipWhile(Predicate matches);
  char peek() const { return cursor < source.size() ? source[cursor] : '\0'; }

  StringRef source;
  Offset cursor;
  bool atLineStart = true;
};

/// All tokens of `range`, without the `End`.
std::vector<Token> tokenize(const Text &text, Range range);

bool isBuiltinType(StringRef word);
/// Whether a word is the rest of a shape, as `x8xf32` is in `4x8xf32`.
bool continuesShape(const Text &text, Range word);

/// What a string in quotes stands for.
std::string unescapeString(StringRef literal);

} // namespace lens

#endif
