#include "lib/Syntax/TrailingLocations.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

std::vector<Range> findTrailingLocations(const Text &text, Range range) {
  std::vector<Range> found;
  if (findFast(text[range], "loc(") == StringRef::npos)
    return found;
  Lexer lexer(text, range);
  for (Token previous, token = lexer.next(); !token.is(TokenKind::End);
       previous = std::exchange(token, lexer.next())) {
    Offset begin = token.range.begin;
    if (!text[{begin, range.end}].starts_with("loc(") ||
        StringRef("=,[<(").contains(previous.mark))
      continue;
    int depth = 0;
    do {
      token = lexer.next();
      depth += static_cast<int>(token.is('(')) - token.is(')');
    } while (depth > 0 && !token.is(TokenKind::End));
    if (depth == 0)
      found.push_back({begin, token.range.end});
  }
  return found;
}

} // namespace lens
