#include "lib/Assist/ForeignDialects.h"
#include "lib/Catalog/Catalog.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

static bool isNew(StringRef dialect, const DialectMentions &found) {
  return !dialect.empty() && !found.contains(dialect) &&
         !findTopic(catalog().dialects, dialect);
}

DialectMentions findForeignOps(const Listing &listing) {
  DialectMentions found;
  for (auto [id, op] : llvm::enumerate(listing.ops)) {
    auto [dialect, rest] = listing.text[op.name].split('.');
    if (op.kind != OpKind::Declaration && !listing.isGeneric(id) &&
        !rest.empty() && isNew(dialect, found))
      found[dialect] = op.name;
  }
  return found;
}

/// This runs at each keystroke, so only lines with a likely match are lexed.
static DialectMentions findForeignTokens(const Text &text, char sigil,
                                         TokenKind kind) {
  DialectMentions found;
  auto foreignDialectAt = [&](size_t at) {
    StringRef rest = text.str().drop_front(at + 1);
    StringRef dialect =
        rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    rest = rest.drop_front(dialect.size());
    return (rest.starts_with('.') || rest.starts_with('<')) &&
                   isNew(dialect, found)
               ? dialect
               : "";
  };
  for (size_t at = 0; (at = text.str().find(sigil, at)) != StringRef::npos;
       ++at) {
    if (foreignDialectAt(at).empty())
      continue;
    Range line = text.line(text.lineOf(at));
    for (const Token &token : tokenize(text, line))
      if (StringRef dialect =
              token.is(kind) ? foreignDialectAt(token.range.begin) : "";
          !dialect.empty())
        found[dialect] = token.range;
    at = line.end;
  }
  return found;
}

DialectMentions findForeignTypesAndAttributes(const Text &text) {
  DialectMentions found = findForeignTokens(text, '#', TokenKind::Attribute);
  for (const auto &[dialect, range] :
       findForeignTokens(text, '!', TokenKind::Type)) {
    Range &first = found.try_emplace(dialect, range).first->second;
    first = std::min(first, range);
  }
  return found;
}

} // namespace lens
