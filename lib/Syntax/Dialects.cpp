#include "lib/Syntax/Dialects.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// The printer leaves out `builtin`, and the dialect of the function around.
static StringRef dialectOf(const Listing &listing, Id op) {
  StringRef name = listing.opName(op);
  if (name == "module" || name == "unrealized_conversion_cast")
    return "builtin";
  for (; op != noId; op = listing.ops[op].parent)
    if (name = listing.opName(op); name.contains('.'))
      return name.split('.').first;
  return "builtin";
}

std::map<std::string, size_t> countDialects(const Listing &listing, Id first,
                                            Id end) {
  DenseMap<StringRef, size_t> counts;
  for (Id op : llvm::seq(first, end))
    if (listing.ops[op].kind != OpKind::Declaration)
      ++counts[dialectOf(listing, op)];
  return {counts.begin(), counts.end()};
}

std::set<StringRef> dialectsNamedIn(const Text &text, Range range) {
  using enum TokenKind;
  std::set<StringRef> dialects;
  Lexer lexer(text, range);
  for (Token token = lexer.next(); !token.is(End); token = lexer.next()) {
    StringRef name = text[token.range].ltrim("\"#!");
    bool mayLackDot = token.is(Attribute) || token.is(Type);
    bool isName = token.is(Word) ||
                  (token.is(String) &&
                   text.str().substr(token.range.end).ltrim().starts_with("("));
    if (isName ? name.contains('.')
               : mayLackDot &&
                     (name.contains('.') ||
                      text.str().substr(token.range.end).starts_with("<")))
      dialects.insert(name.split('.').first);
  }
  return dialects;
}

} // namespace lens
