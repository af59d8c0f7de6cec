#include "lib/Syntax/Lexer.h"

namespace lens {

static bool isLineBreak(char c) { return c == '\n' || c == '\r'; }
static bool isWordCharacter(unsigned char c) {
  static constexpr auto table = [] {
    std::array<bool, 256> isPart = {};
    for (char part : std::string_view("abcdefghijklmnopqrstuvwxyz"
                                      "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                      "0123456789_.$"))
      isPart[part] = true;
    return isPart;
  }();
  return table[c];
}
static bool isNameCharacter(char c) { return isWordCharacter(c) || c == '-'; }

template <typename Predicate>
void Lexer::skipWhile(Predicate matches) {
  Offset at = cursor;
  while (at < source.size() && matches(source[at]))
    ++at;
  cursor = at;
}

void Lexer::read(Token &token) {
  skipWhile([&](char c) {
    atLineStart |= isLineBreak(c);
    return c == ' ' || c == '\t' || c == '\0' || isLineBreak(c);
  });
  token.startsLine = std::exchange(atLineStart, false);
  token.range.begin = cursor;
  if (cursor < source.size())
    token.kind = skipToken();
  token.range.end = cursor;
  if (token.is(TokenKind::Punctuation))
    token.mark = source[token.range.begin];
}

inline TokenKind Lexer::skipToken() {
  auto skipName = [&](TokenKind kind) {
    if (llvm::isDigit(peek()))
      skipWhile(llvm::isDigit);
    else
      skipWhile(isNameCharacter);
    return kind;
  };

  char first = source[cursor++];
  switch (first) {
  case '%':
    return skipName(TokenKind::Value);
  case '^':
    return skipName(TokenKind::Block);
  case '#':
    return skipName(TokenKind::Attribute);
  case '!':
    return skipName(TokenKind::Type);
  case '@':
    if (peek() == '"') {
      ++cursor;
      skipString();
    } else {
      skipWhile(isWordCharacter);
    }
    return TokenKind::Symbol;
  case '"':
    skipString();
    return TokenKind::String;
  case '/':
    if (peek() != '/')
      return TokenKind::Punctuation;
    skipWhile(std::not_fn(isLineBreak));
    return TokenKind::Comment;
  case '-':
    if (peek() != '>')
      return TokenKind::Punctuation;
    ++cursor;
    return TokenKind::Arrow;
  case '{':
    if (!source.substr(cursor).starts_with("-#"))
      return TokenKind::Punctuation;
    skipMetadata();
    return TokenKind::Metadata;
  default:
    break;
  }
  if (llvm::isDigit(first)) {
    skipNumber();
    return TokenKind::Number;
  }
  if (llvm::isAlpha(first) || first == '_') {
    skipWhile(isWordCharacter);
    return TokenKind::Word;
  }
  if (!llvm::isASCII(first))
    skipWhile(std::not_fn(static_cast<bool (*)(char)>(llvm::isASCII)));
  return TokenKind::Punctuation;
}

/// A string that is not closed ends with its line.
void Lexer::skipString() {
  while (true) {
    // A model's weights are one huge string. A null byte follows every text.
    cursor = std::min(cursor + std::strcspn(source.data() + cursor, "\"\\\r\n"),
                      source.size());
    if (cursor == source.size() || isLineBreak(peek()))
      return;
    char c = source[cursor++];
    if (c == '"')
      return;
    if (c == '\\' && (peek() == '"' || peek() == '\\'))
      ++cursor;
  }
}

void Lexer::skipNumber() {
  if (source.substr(cursor - 1).starts_with("0x")) {
    ++cursor;
    skipWhile(llvm::isHexDigit);
    return;
  }
  skipWhile(llvm::isDigit);
  if (peek() != '.')
    return;
  ++cursor;
  skipWhile(llvm::isDigit);
  if (llvm::toLower(peek()) != 'e')
    return;
  ++cursor;
  if (peek() == '+' || peek() == '-')
    ++cursor;
  skipWhile(llvm::isDigit);
}

void Lexer::skipMetadata() {
  size_t close = source.find("#-}", cursor);
  cursor = close == StringRef::npos ? source.size() : close + 3;
}

std::vector<Token> tokenize(const Text &text, Range range) {
  std::vector<Token> tokens;
  Lexer lexer(text, range);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next())
    tokens.push_back(token);
  return tokens;
}

bool isBuiltinType(StringRef word) {
  if (llvm::is_contained(
          {"complex", "index", "memref", "none", "tensor", "tuple", "vector"},
          word))
    return true;
  size_t width = word.find_if(llvm::isDigit);
  return width != StringRef::npos &&
         llvm::is_contained({"i", "si", "ui", "f", "bf", "tf"},
                            word.take_front(width));
}

bool continuesShape(const Text &text, Range word) {
  // The lexer cuts `4x?xf32` before each `x` that follows a size.
  char before = word.begin > 0 ? text.str()[word.begin - 1] : ' ';
  return text[word].starts_with('x') &&
         (llvm::isDigit(before) || StringRef("?*]").contains(before));
}

std::string unescapeString(StringRef literal) {
  literal.consume_front("\"");
  literal.consume_back("\"");
  std::string text;
  for (; !literal.empty(); literal = literal.drop_front()) {
    unsigned code = 0;
    bool isEscape = literal.size() > 1 && literal.consume_front("\\");
    if (isEscape && literal.size() > 1 &&
        !literal.take_front(2).getAsInteger(16, code)) {
      text += static_cast<char>(code);
      literal = literal.drop_front();
    } else if (isEscape && (literal.front() == 'n' || literal.front() == 't')) {
      text += literal.front() == 'n' ? '\n' : '\t';
    } else {
      text += literal.front();
    }
  }
  return text;
}

} // namespace lens
