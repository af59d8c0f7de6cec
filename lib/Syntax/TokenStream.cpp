#include "lib/Syntax/TokenStream.h"
#include "lib/Syntax/Listing.h"

namespace lens {

static bool isOneOf(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

/// The common ops that are written without their dialect.
static bool isUnqualifiedOp(StringRef word) {
  return isOneOf(word, {"return", "call", "call_indirect", "constant", "module",
                        "unrealized_conversion_cast"});
}

/// Words that may start a line in the middle of an op.
static bool isClauseKeyword(StringRef word) {
  return isOneOf(word, {"affine_map", "attributes", "case", "default", "do",
                        "else", "ins", "into", "iter_args", "loc", "max", "min",
                        "outs", "step", "symbol", "to"});
}

static bool isTerminatorName(StringRef word) {
  return word.ends_with_insensitive("return") || word.ends_with("yield") ||
         word.ends_with("terminator") || word.ends_with("unreachable");
}

TokenStream::TokenStream(const Text &text, Range range)
    : text(text), end(range.end), lexer(text, range), tokens(lookBehind) {}

bool TokenStream::readUpTo(size_t index) const {
  while (tokens.size() <= index) {
    Token &token = tokens.emplace_back();
    lexer.read(token);
    if (token.is(TokenKind::End)) {
      tokens.pop_back();
      return false;
    }
    if (token.is(TokenKind::Comment))
      tokens.pop_back();
  }
  return true;
}

void TokenStream::skipPast(Offset offset) {
  lexer = Lexer(text, {offset, end});
  tokens.assign({Token(), lexer.next()});
  position = lookBehind;
}

void TokenStream::discardOldTokens() {
  if (isLimited() || position < std::max<size_t>(tokens.size() / 2, 1024))
    return;
  tokens.erase(tokens.begin(), tokens.begin() + position - lookBehind);
  position = lookBehind;
}

size_t TokenStream::resultListLength(ptrdiff_t distance) const {
  for (ptrdiff_t at = distance; peek(at).is(TokenKind::Value); ++at) {
    ++at;
    if (peek(at).is(':') && peek(at + 1).is(TokenKind::Number))
      at += 2;
    if (peek(at).is('='))
      return at + 1 - distance;
    if (!peek(at).is(','))
      break;
  }
  return 0;
}

size_t TokenStream::blockHeaderLength() const {
  if (!peek().is(TokenKind::Block))
    return 0;
  // A successor follows the op's name or a comma, and a colon may follow it
  // too.
  if (!peek().startsLine && !peek(-1).is('{') && !peek(1).is(':') &&
      !(peek(2).is(TokenKind::Value) && peek(3).is(':')))
    return 0;
  ptrdiff_t at = 1;
  for (int depth = 0; depth > 0 || (at == 1 && peek(at).is('(')); ++at) {
    if (peek(at).is(TokenKind::End) || peek(at).is(TokenKind::Block))
      return 0;
    depth += peek(at).is('(') - peek(at).is(')');
  }
  return peek(at).is(':') ? at + 1 : 0;
}

bool TokenStream::startsDeclaration() const {
  // `llvm.intr.dbg.value #variable = %x` only looks like one.
  return peek().is(TokenKind::Metadata) ||
         ((peek().is(TokenKind::Attribute) || peek().is(TokenKind::Type)) &&
          peek(1).is('=') && !peek(2).is(TokenKind::Value));
}

bool TokenStream::startsOpAfter(const Token &op, bool insideBrackets) const {
  Token token = peek();
  // Inside brackets, only a line that looks like an op shows that they are
  // never closed.
  if (insideBrackets && !token.startsLine)
    return false;

  if (token.is(TokenKind::Value)) {
    if (peek(-1).is(',') && !token.startsLine)
      return false;
    auto name = static_cast<ptrdiff_t>(resultListLength());
    if (name == 0)
      return false;
    if (isQualifiedOpName(name) || isUnqualifiedOp(spelling(name)) ||
        (peek(name).is(TokenKind::String) && peek(name + 1).is('(')))
      return true;
    return token.startsLine && !insideBrackets && !followsContinuation() &&
           peek(name).is(TokenKind::Word) && !isClauseKeyword(spelling(name));
  }

  if (!token.is(TokenKind::Word) && !token.is(TokenKind::String))
    return startsDeclaration() &&
           (!insideBrackets || indentationOf(token) == 0);
  if (peek(1).is('=') || peek(1).is(',') ||
      (peek(1).is('(') && spelling() == "module"))
    return false;
  // --mlir-pretty-debuginfo prints a bare path after each op, as in
  // `a.mlir:3:8`.
  if (!token.startsLine && peek(1).range.begin == token.range.end &&
      (peek(1).is('/') || peek(1).is('-') ||
       (peek(1).is(':') && spelling(2).find_if(llvm::isDigit) == 0)))
    return false;
  auto isOutdented = [&] {
    return token.startsLine && indentationOf(token) <= indentationOf(op);
  };
  bool isKnown = isQualifiedOpName(0) || spelling() == "return" ||
                 (token.startsLine && isUnqualifiedOp(spelling()));
  if (insideBrackets)
    return isKnown && !peek(1).is('>') &&
           (!peek(1).is('}') || isTerminatorName(spelling())) && isOutdented();
  if (isKnown)
    return !followsContinuation() || isOutdented();
  return token.is(TokenKind::Word) && !followsContinuation() &&
         !isClauseKeyword(spelling()) && isOutdented();
}

bool TokenStream::opensRegion() const {
  if (peek(-1).is('=') || peek(-1).is('<') || spelling(-1) == "attributes")
    return false;
  switch (peek(1).kind) {
  case TokenKind::Block:
    return true;
  case TokenKind::Value:
    // Some dialects put the dynamic sizes of a type in braces.
    return peek(1).startsLine || !peek(-1).is('>') ||
           peek(-1).range.end != peek().range.begin;
  case TokenKind::String:
    return peek(2).is('(');
  case TokenKind::Word:
    if (peek(2).is('}'))
      return peek(1).startsLine || isTerminatorName(spelling(1));
    return !peek(2).is('=') && !peek(2).is(',');
  default:
    return peek(1).is('}') || peek(1).startsLine;
  }
}

bool TokenStream::surelyOpensRegion() const {
  if (!peek(1).startsLine)
    return false;
  if (auto results = static_cast<ptrdiff_t>(resultListLength(1)))
    return isQualifiedOpName(1 + results) ||
           isUnqualifiedOp(spelling(1 + results));
  return spelling(1) == "return"
             ? !peek(2).is('=') && !peek(2).is(',')
             : isQualifiedOpName(1) && peek(2).is(TokenKind::Value);
}

bool TokenStream::opensBindingList() const {
  ptrdiff_t at = 1;
  while (peek(at).is(TokenKind::Value) || peek(at).is(','))
    ++at;
  return peek(at).is(')') && (peek(at + 1).is('=') || spelling(at + 1) == "in");
}

bool TokenStream::startsFunction() const {
  return (peek().is(TokenKind::Word) || peek().is(TokenKind::String)) &&
         classifyOp(spelling().trim('"')) == OpKind::Function;
}

TokenStream::FunctionExtent TokenStream::measureFunction() const {
  size_t indentation = indentationOf(peek());
  auto endsFunction = [&](Token token, ptrdiff_t at) {
    if (indentationOf(token) > indentation)
      return false;
    if (token.is('}'))
      return indentationOf(token) < indentation;
    StringRef word = spelling(at).trim('"');
    return classifyOp(word) != OpKind::Plain || word.ends_with(".global") ||
           token.is(TokenKind::Metadata) ||
           (peek(at + 1).is('=') && !token.is(TokenKind::Value));
  };
  ptrdiff_t length = 1;
  ptrdiff_t depth = 0;
  bool closesTooMany = false;
  for (;; ++length) {
    Token token = peek(length);
    if (token.is(TokenKind::End) ||
        (token.startsLine && endsFunction(token, length)))
      break;
    depth += token.is('{') - token.is('}');
    closesTooMany |= depth < 0;
  }
  return {static_cast<size_t>(length), depth == 0 && !closesTooMany,
          depth == 1 && !closesTooMany && spelling(length) == spelling()};
}

bool TokenStream::followsContinuation() const {
  Token previous = peek(-1);
  return previous.is(TokenKind::Arrow) ||
         StringRef(",=:<([").contains(previous.mark);
}

bool TokenStream::isQualifiedOpName(ptrdiff_t distance) const {
  if (peek(distance).is(TokenKind::String))
    return peek(distance + 1).is('(') &&
           (peek(distance).startsLine || spelling(distance).contains('.'));
  return peek(distance).is(TokenKind::Word) && spelling(distance).contains('.');
}

size_t TokenStream::indentationOf(const Token &token) const {
  if (!token.startsLine)
    return text.indentationAt(token.range.begin).size();
  StringRef before = text.str().take_front(token.range.begin);
  return llvm::find_if(llvm::reverse(before),
                       [](char c) { return c != ' ' && c != '\t'; }) -
         before.rbegin();
}

} // namespace lens
