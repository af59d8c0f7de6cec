#include "lib/Syntax/Dependencies.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

constexpr StringLiteral namedStruct = "struct<\"";
constexpr StringLiteral distinctAttribute = "distinct[";

bool hasDependency(StringRef text, Dependency kind) {
  using enum Dependency;
  constexpr auto markers = std::to_array<std::pair<Dependency, StringRef>>({
      {Verification, namedStruct},
      {Verification, distinctAttribute},
      {Verification, blockTagOp},
      // A barrier is safe only if the callers bring all threads to it.
      {Callers, "gpu."},
      {Numbering, distinctAttribute},
      // SPIR-V writes the name of a struct without quotes.
      {Context, "struct<"},
      {Context, "dense_resource"},
      {Context, "{-#"},
  });
  return llvm::any_of(markers, [&](const auto &marker) {
    return marker.first == kind &&
           findFast(text, marker.second) != StringRef::npos;
  });
}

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

/// A name runs from `opener` to `closer`, and its body follows
/// `separator`.
static void addRedefinitions(const Text &text, Range chunk, StringRef opener,
                             char closer, char separator,
                             std::vector<Redefinition> &found) {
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
      found.push_back(
          {text.rangeOf(first->second).begin, text.rangeOf(whole).begin});
  }
}

std::vector<Redefinition> findRedefinitions(const Text &text, Range chunk) {
  std::vector<Redefinition> found;
  addRedefinitions(text, chunk, namedStruct, '"', ',', found);
  addRedefinitions(text, chunk, distinctAttribute, ']', '<', found);
  return found;
}

} // namespace lens
