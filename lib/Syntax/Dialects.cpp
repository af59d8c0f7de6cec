#include "lib/Syntax/Dialects.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

/// The printer leaves out `builtin`, and the dialect of the function around.
StringRef dialectOf(const Listing &listing, Id op) {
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

std::string fullNameOf(const Listing &listing, Id op) {
  StringRef name = listing.opName(op);
  return name.contains('.') ? name.str()
                            : (dialectOf(listing, op) + "." + name).str();
}

std::map<std::string, size_t> countOpsByName(const Listing &listing) {
  DenseMap<StringRef, size_t> spelledOut;
  std::map<std::string, size_t> counts;
  for (Id op : llvm::seq<Id>(listing.ops.size())) {
    if (listing.ops[op].kind == OpKind::Declaration)
      continue;
    if (StringRef name = listing.opName(op); name.contains('.'))
      ++spelledOut[name];
    else
      ++counts[fullNameOf(listing, op)];
  }
  for (auto [name, count] : spelledOut)
    counts[name.str()] += count;
  return counts;
}

/// Examples are `math.exp`, `"math.exp"(`, `{"math.x"}`, `!llvm.ptr` and
/// `#gpu<dim x>`.
static bool startsWithDialect(const Text &text, const Token &token) {
  bool hasDot = text[token.range].contains('.');
  StringRef next = text.str().substr(token.range.end);
  switch (token.kind) {
  case TokenKind::Word:
    return hasDot;
  case TokenKind::String:
    // Not the file of a location.
    return hasDot && !next.starts_with(':');
  case TokenKind::Attribute:
  case TokenKind::Type:
    return hasDot || next.starts_with('<');
  default:
    return false;
  }
}

static std::set<StringRef> findDialects(const Text &text, Range range,
                                        ArrayRef<TokenKind> kinds) {
  std::set<StringRef> dialects;
  Lexer lexer(text, range);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next())
    if (startsWithDialect(text, token) && llvm::is_contained(kinds, token.kind))
      dialects.insert(text[token.range].ltrim("\"#!").split('.').first);
  return dialects;
}

std::set<StringRef> dialectsNamedIn(const Text &text, Range range) {
  return findDialects(text, range,
                      {TokenKind::Word, TokenKind::String, TokenKind::Attribute,
                       TokenKind::Type});
}

std::set<StringRef> dialectsOfTypesAndAttributes(const Text &text) {
  return findDialects(text, {0, text.size()},
                      {TokenKind::Attribute, TokenKind::Type});
}

} // namespace lens
