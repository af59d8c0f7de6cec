#include "lib/Navigation/Coloring.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

static TokenClass classifyWord(const Text &text, Range range) {
  if (continuesShape(text, range) || isBuiltinType(text[range]))
    return TokenClass::Type;
  StringRef after = text.str().substr(range.end).ltrim(" \t");
  return after.starts_with("=") && !after.starts_with("==")
             ? TokenClass::Key
             : TokenClass::Keyword;
}

static std::optional<TokenClass> classifySpelling(const Text &text,
                                                  const Token &token) {
  switch (token.kind) {
  case TokenKind::Word:
    return classifyWord(text, token.range);
  case TokenKind::Value:
    return TokenClass::Result;
  case TokenKind::Block:
    return TokenClass::Block;
  case TokenKind::Symbol:
    return TokenClass::Symbol;
  case TokenKind::Attribute:
    if (text[token.range] == "#-")
      return std::nullopt;
    return TokenClass::Attribute;
  case TokenKind::Type:
    return TokenClass::Type;
  case TokenKind::String:
    return TokenClass::String;
  case TokenKind::Number:
    return TokenClass::Number;
  case TokenKind::Comment:
    return TokenClass::Comment;
  default:
    return std::nullopt;
  }
}

namespace {

/// Walks the index in step with the lexer.
class Classifier {
public:
  Classifier(const Listing &listing, Offset begin)
      : listing(listing), nextName(listing.namesIn({0, begin}).size()),
        nextOp(llvm::partition_point(
                   listing.ops,
                   [&](const OpSyntax &op) { return op.name.end <= begin; }) -
               listing.ops.begin()) {}

  /// Takes tokens in textual order.
  std::optional<ClassifiedToken> classify(const Token &token) {
    std::optional<TokenClass> kind = classifySpelling(listing.text, token);
    if (!kind)
      return std::nullopt;
    while (nextName < listing.names.size() &&
           listing.names[nextName].range.begin < token.range.begin)
      ++nextName;
    while (nextOp < listing.ops.size() &&
           listing.ops[nextOp].name.end <= token.range.begin)
      ++nextOp;

    unsigned seen = std::exchange(dataTokens, 0);
    if (nextName < listing.names.size() &&
        listing.names[nextName].range == token.range)
      return classifyName(listing.names[nextName], *kind);
    if (nextOp < listing.ops.size() &&
        token.range.contains(listing.ops[nextOp].name.begin))
      return ClassifiedToken{token.range, TokenClass::Op};
    if (kind != TokenClass::Comment)
      dataTokens = seen + 1;
    return ClassifiedToken{token.range, *kind};
  }

  bool isInLongData() const { return dataTokens >= maxDataTokens; }

  /// Gives the place to go on from, for data that continues at `offset`.
  Offset skipData(Offset offset) {
    dataTokens = 0;
    Offset end = listing.text.size();
    if (Id op = listing.opAt(offset); op != noId)
      end = listing.ops[op].range.end;
    if (nextName < listing.names.size())
      end = std::min(end, listing.names[nextName].range.begin);
    if (nextOp < listing.ops.size())
      end = std::min(end, listing.ops[nextOp].range.begin);
    return std::max(end, offset);
  }

private:
  ClassifiedToken classifyName(const Name &name, TokenClass kind) const {
    if (name.kind == NameKind::Symbol)
      kind = TokenClass::Symbol;
    if (name.kind == NameKind::Value && name.definition != noId &&
        !listing.isResult(listing.names[name.definition]))
      kind = TokenClass::Argument;
    return {name.range, kind, !name.isUse()};
  }

  const Listing &listing;
  size_t nextName;
  size_t nextOp;
  unsigned dataTokens = 0;
};

} // namespace

void classifyTokens(const Listing &listing, Range range,
                    function_ref<void(const ClassifiedToken &)> visit) {
  const Text &text = listing.text;
  // No token spans lines, since metadata is taken apart.
  Offset begin = text.visibleLine(text.lineOf(range.begin)).begin;
  Offset end = std::max(begin, text.line(text.lineOf(range.end)).end);
  Lexer lexer(text, {begin, end});
  Classifier classifier(listing, begin);
  while (true) {
    Token token = lexer.next();
    if (token.is(TokenKind::End) || token.range.begin >= range.end)
      return;
    Offset resume = token.range.begin + StringRef("{-#").size();
    if (!token.is(TokenKind::Metadata)) {
      if (std::optional<ClassifiedToken> found = classifier.classify(token);
          found && token.range.end > range.begin)
        visit(*found);
      if (!classifier.isInLongData())
        continue;
      resume = classifier.skipData(token.range.end);
    }
    lexer = Lexer(text, {std::min(resume, end), end});
  }
}

} // namespace lens
