#include "lib/Assist/TypedWord.h"

namespace lens {

static bool isClosedString(StringRef literal) {
  if (literal.size() < 2 || !literal.consume_back("\""))
    return false;
  return (literal.size() - literal.rtrim('\\').size()) % 2 == 0;
}

/// Whether `token` can be part of `%a, %b:2`.
static bool fitsResultList(const Token &token) {
  return token.is(TokenKind::Value) || token.is(TokenKind::Number) ||
         token.is(',') || token.is(':');
}

/// In `4x8xf32`, all that follows the 4 is one token. Leaves the `f32`.
static StringRef dropDimensions(StringRef word) {
  while (word.consume_front("x") && !word.empty() && llvm::isDigit(word[0]))
    word = word.drop_while(llvm::isDigit);
  return word;
}

std::optional<TypedWord> typedWordAt(const Text &text, Offset cursor) {
  Lexer lexer(text, {text.visibleLine(text.lineOf(cursor)).begin, cursor});
  TypedWord typed{.word = {cursor, cursor}, .startsStatement = true};
  bool inResultList = true;
  Token token = lexer.next();
  for (; !token.is(TokenKind::End); token = lexer.next()) {
    bool isMark =
        token.is(TokenKind::Punctuation) || token.is(TokenKind::Arrow);
    if (token.range.end == cursor && !isMark)
      break;
    typed.startsStatement = inResultList && token.is('=');
    inResultList &= fitsResultList(token);
    typed.previous = token;
  }

  bool touchesPrevious = !typed.previous.is(TokenKind::End) &&
                         typed.previous.range.end == token.range.begin;
  StringRef word = text[token.range];
  switch (token.kind) {
  case TokenKind::End:
    if (touchesPrevious && (typed.previous.is('-') || typed.previous.is('/')))
      return std::nullopt;
    return typed;
  case TokenKind::Comment:
  case TokenKind::Metadata:
  case TokenKind::Number:
    return std::nullopt;
  case TokenKind::String:
  case TokenKind::Symbol:
    if (isClosedString(word.ltrim('@')))
      return std::nullopt;
    break;
  case TokenKind::Attribute:
    // The number of a result, as in `%pair#1`.
    if (touchesPrevious && typed.previous.is(TokenKind::Value))
      return std::nullopt;
    break;
  case TokenKind::Word:
    if (touchesPrevious && (typed.previous.is(TokenKind::Number) ||
                            StringRef("?*]").contains(typed.previous.mark)))
      word = dropDimensions(word);
    break;
  default:
    break;
  }
  typed.kind = token.kind;
  typed.word = text.rangeOf(word);
  return typed;
}

} // namespace lens
