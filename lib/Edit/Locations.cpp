#include "lib/Edit/Locations.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// The places of `loc(`, where it follows an op or an argument.
static std::vector<Offset> findTrailingLocations(const Text &text) {
  std::vector<Offset> found;
  if (!text.str().contains("loc("))
    return found;
  Lexer lexer(text, {0, text.size()});
  for (Token previous, token = lexer.next(); !token.is(TokenKind::End);
       previous = std::exchange(token, lexer.next()))
    if (text.str().substr(token.range.begin).starts_with("loc(") &&
        !StringRef("=,[<(").contains(previous.mark))
      found.push_back(token.range.begin);
  return found;
}

bool hasLocations(const Text &text) {
  return !findTrailingLocations(text).empty();
}

std::string forgetPlacesIn(StringRef file, const Text &printed) {
  std::string quoted = ("\"" + file + "\"").str();
  std::vector<Edit> edits;
  Lexer lexer(printed, {0, printed.size()});
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (printed[token.range] != quoted)
      continue;
    StringRef lineAndColumn =
        printed.str().substr(token.range.end).take_while([](char c) {
          return c == ':' || llvm::isDigit(c);
        });
    if (!lineAndColumn.empty())
      edits.push_back(
          {{token.range.begin, printed.rangeOf(lineAndColumn).end}, "unknown"});
  }
  return applyEdits(printed.str(), edits);
}

std::string withoutUnknownLocations(const Text &printed) {
  constexpr StringLiteral noLocation = " loc(unknown)";
  std::vector<Edit> removals;
  for (Offset offset : findTrailingLocations(printed))
    if (StringRef rest = printed.str().substr(offset - 1);
        rest.starts_with(noLocation))
      removals.push_back(
          {printed.rangeOf(rest.take_front(noLocation.size())), ""});
  return applyEdits(printed.str(), removals);
}

} // namespace lens
