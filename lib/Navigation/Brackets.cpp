#include "lib/Navigation/Brackets.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

void forEachBracketPair(const Text &text, Range range,
                        function_ref<void(Range)> visit) {
  // From weakest to strongest. A closing bracket discards the weaker ones
  // that are still open: a `<` may have been a comparison.
  constexpr StringLiteral openers = "<[({";
  constexpr StringLiteral closers = ">])}";
  struct Opener {
    size_t strength;
    Offset offset;
  };
  std::vector<Opener> open;
  Lexer lexer(text, range);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (!token.is(TokenKind::Punctuation) ||
        llvm::is_contained({"<=", ">="},
                           text.str().substr(token.range.begin, 2)))
      continue;
    if (size_t strength = openers.find(token.mark); strength != StringRef::npos)
      open.push_back({strength, token.range.begin});
    size_t strength = closers.find(token.mark);
    if (strength == StringRef::npos)
      continue;
    while (!open.empty() && open.back().strength < strength)
      open.pop_back();
    if (!open.empty() && open.back().strength == strength) {
      visit({open.back().offset, token.range.end});
      open.pop_back();
    }
  }
}

} // namespace lens
