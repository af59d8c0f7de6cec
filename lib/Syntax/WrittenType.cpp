#include "lib/Syntax/WrittenType.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

static int depthChangeOf(const Token &token) {
  return static_cast<int>(StringRef("([{<").contains(token.mark)) -
         static_cast<int>(StringRef(")]}>").contains(token.mark));
}

/// Reads a name and any `<...>` after it, and leaves `next` behind them.
static StringRef readType(const Text &text, Lexer &lexer, Token &next) {
  if (!next.is(TokenKind::Word) && !next.is(TokenKind::Type))
    return "";
  Range range = next.range;
  next = lexer.next();
  for (int depth = 0; !next.is(TokenKind::End) && (depth > 0 || next.is('<'));
       next = lexer.next()) {
    depth += depthChangeOf(next);
    range.end = next.range.end;
  }
  return text[range];
}

static StringRef typeOfResult(const Listing &listing, Id op, unsigned result) {
  const OpSyntax &syntax = listing.ops[op];
  Lexer lexer(listing.text, syntax.range);
  Token next = lexer.next();
  for (int depth = 0; depth > 0 || !next.is(TokenKind::Arrow);
       next = lexer.next()) {
    if (next.is(TokenKind::End))
      return "";
    depth += depthChangeOf(next);
  }
  next = lexer.next();
  if (next.is('('))
    next = lexer.next();
  StringRef type = readType(listing.text, lexer, next);
  for (; result > 0; --result) {
    if (!next.is(','))
      return "";
    next = lexer.next();
    type = readType(listing.text, lexer, next);
  }
  return type;
}

StringRef writtenTypeOf(const Listing &listing, Id definition,
                        unsigned result) {
  const Name &name = listing.names[definition];
  if (name.op != noId && name.range.end <= listing.ops[name.op].name.begin) {
    // In `%a, %b = ...`, the names before it count too.
    Range before{listing.ops[name.op].range.begin, name.range.begin};
    return listing.text[before].contains(':')
               ? ""
               : typeOfResult(listing, name.op,
                              result + listing.namesIn(before).size());
  }
  Lexer lexer(listing.text, {name.range.end, listing.text.size()});
  if (!lexer.next().is(':'))
    return "";
  Token next = lexer.next();
  return readType(listing.text, lexer, next);
}

} // namespace lens
