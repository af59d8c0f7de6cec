// Reads the line before a cursor, to tell what kind of word is being typed.

#ifndef LENS_ASSIST_TYPEDWORD_H
#define LENS_ASSIST_TYPEDWORD_H

#include "lib/Syntax/Lexer.h"

namespace lens {

struct TypedWord {
  /// That of the word: a name with a sigil, a `String`, or else a `Word`.
  TokenKind kind = TokenKind::Word;
  /// From the start of the word to the cursor. It may be empty.
  Range word;
  /// The last token on the line before the word, or an `End`.
  Token previous;
  /// Whether only the names of results come before it on its line.
  bool startsStatement = false;
};

/// Nothing where no word can be typed: in a comment, a number, or the middle of
/// an arrow, and right after a string.
std::optional<TypedWord> typedWordAt(const Text &text, Offset cursor);

} // namespace lens

#endif
