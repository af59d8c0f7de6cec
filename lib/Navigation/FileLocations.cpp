#include "lib/Navigation/FileLocations.h"
#include "lib/Syntax/Lexer.h"
#include <set>

namespace lens {

/// The `loc(...)` that ends `op`, or an empty range.
static Range trailingLocation(const Listing &listing, Id op) {
  const OpSyntax &syntax = listing.ops[op];
  Offset tail = syntax.nestedEnd == op + 1
                    ? syntax.range.begin
                    : listing.ops[syntax.nestedEnd - 1].range.end;
  Lexer lexer(listing.text, {tail, syntax.range.end});
  Range location;
  unsigned depth = 0;
  for (Token previous, token = lexer.next(); !token.is(TokenKind::End);
       previous = std::exchange(token, lexer.next())) {
    if (token.is('(') && depth > 0) {
      ++depth;
    } else if (token.is('(') && listing.text[previous.range] == "loc") {
      location.begin = previous.range.begin;
      depth = 1;
    } else if (token.is(')') && depth > 0) {
      --depth;
      location.end = token.range.end;
    }
  }
  return depth == 0 && location.end == syntax.range.end ? location : Range();
}

/// Reads `:12`, if that is next.
static std::optional<unsigned> readCoordinate(const Text &text, Lexer &lexer) {
  unsigned number = 0;
  if (lexer.next().is(':') &&
      llvm::to_integer(text[lexer.next().range], number, 10))
    return number;
  return std::nullopt;
}

std::vector<FileLocation> findFileLocations(const Listing &listing, Id op) {
  const Text &text = listing.text;
  std::vector<FileLocation> origins;
  std::set<FileLocation> seen;
  DenseSet<Id> followedAliases;
  std::vector<Lexer> open = {Lexer(text, trailingLocation(listing, op))};
  while (!open.empty()) {
    Token token = open.back().next();
    if (token.is(TokenKind::End)) {
      open.pop_back();
    } else if (token.is(TokenKind::String)) {
      Lexer ahead = open.back();
      std::optional<unsigned> line = readCoordinate(text, ahead);
      if (!line)
        continue;
      FileLocation origin{unescapeString(text[token.range]), *line,
                          readCoordinate(text, ahead).value_or(0)};
      if (seen.insert(origin).second)
        origins.push_back(std::move(origin));
    } else if (token.is(TokenKind::Attribute)) {
      Id name = listing.nameAt(token.range.begin);
      Id alias = name == noId ? noId : listing.names[name].definition;
      if (alias != noId && followedAliases.insert(alias).second)
        open.emplace_back(text,
                          trailingLocation(listing, listing.names[alias].op));
    }
  }
  return origins;
}

} // namespace lens
