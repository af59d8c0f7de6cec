#include "lib/Syntax/Identities.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// From the start of `range` to the end of its first angle brackets, or of the
/// line if they are not closed.
static StringRef spellingAt(const Text &text, Range range) {
  range.end = std::min(range.end, text.line(text.lineOf(range.begin)).end);
  Lexer lexer(text, range);
  int depth = 0;
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    depth += token.is('<');
    if (token.is('>') && --depth == 0)
      return text[{range.begin, token.range.end}];
  }
  return text[range];
}

/// An identity runs from `opener` to `closer`, and its body follows
/// `separator`.
static void findRivals(const Text &text, Range chunk, StringRef opener,
                       char closer, char separator,
                       std::vector<RivalSpellings> &rivals) {
  DenseMap<StringRef, StringRef> firstSpellings;
  StringRef rest = text[chunk];
  while (true) {
    StringRef whole = rest.substr(findFast(rest, opener));
    size_t close = whole.find(closer, opener.size());
    if (close == StringRef::npos)
      return;
    rest = whole.drop_front(close + 1);
    if (!rest.ltrim().starts_with(separator))
      continue;
    auto [first, isNew] = firstSpellings.try_emplace(whole.take_front(close));
    if (isNew)
      first->second = spellingAt(text, text.rangeOf(whole));
    else if (!first->second.ends_with(">") || !whole.starts_with(first->second))
      rivals.push_back(
          {text.rangeOf(first->second).begin, text.rangeOf(whole).begin});
  }
}

std::vector<RivalSpellings> findRivalSpellings(const Text &text, Range chunk) {
  std::vector<RivalSpellings> rivals;
  findRivals(text, chunk, "struct<\"", '"', ',', rivals);
  findRivals(text, chunk, "distinct[", ']', '<', rivals);
  return rivals;
}

} // namespace lens
