#include "lib/Syntax/Brackets.h"

namespace lens {

/// Calls `onMark` with the place of each piece of punctuation that is among
/// `stops`, until it returns false. Those must include the characters that
/// start a string, a comment or a metadata section. This skips all other text
/// many times faster than a lexer reads it.
template <typename OnMark>
static void scanMarks(StringRef text, Range range, const char *stops,
                      OnMark onMark) {
  for (size_t at = range.begin;
       (at += std::strcspn(text.data() + at, stops)) < range.end;) {
    if (text[at] == '"' || text[at] == '/' || text[at] == '{') {
      Token token = Lexer(text, {static_cast<Offset>(at), range.end}).next();
      if (!token.is(TokenKind::Punctuation)) {
        at = token.range.end;
        continue;
      }
    }
    if (!onMark(at) || at + 1 == range.end)
      return;
    ++at;
  }
}

bool hasMatchingBraces(StringRef text, Range range) {
  ptrdiff_t depth = 0;
  scanMarks(text, range, "\"/{}", [&](size_t at) {
    depth += (text[at] == '{') - (text[at] == '}');
    return depth >= 0;
  });
  return depth == 0;
}

std::optional<Offset> findExcessiveNesting(StringRef text, Range range) {
  Brackets brackets;
  std::optional<Offset> found;
  scanMarks(text, range, "\"/{}()[]<>", [&](size_t at) {
    if (text[at] != '>' || at == 0 || text[at - 1] != '-')
      brackets.track(text[at], /*next=*/0);
    if (brackets.depth() > maxBracketDepth)
      found = at;
    return !found;
  });
  return found;
}

} // namespace lens
