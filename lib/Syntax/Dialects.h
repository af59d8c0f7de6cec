#ifndef LENS_SYNTAX_DIALECTS_H
#define LENS_SYNTAX_DIALECTS_H

#include "lib/Syntax/Listing.h"
#include <set>

namespace lens {

/// Also for an op that is printed without it, as `return` is.
StringRef dialectOf(const Listing &listing, Id op);

/// How many of the ops in `[first, end)` are of each dialect.
std::map<std::string, size_t> countDialects(const Listing &listing, Id first,
                                            Id end);

/// The name of an op with its dialect, even if it is printed without.
std::string fullNameOf(const Listing &listing, Id op);

/// How many ops there are of each full name.
std::map<std::string, size_t> countOpsByName(const Listing &listing);

/// The prefixes of the ops, types and attributes in `range`, as far as the text
/// spells them out. It may have other words too.
std::set<StringRef> dialectsNamedIn(const Text &text, Range range);

std::set<StringRef> dialectsOfTypesAndAttributes(const Text &text);

/// The end of each warning about an unknown dialect or op.
constexpr StringLiteral notLoadedWarning =
    " is not known, so what uses it is not checked. To load it, give "
    "--opt with your own tool, or --load-dialect-plugin";

inline std::string unknownDialectWarning(StringRef dialect) {
  return ("the dialect '" + dialect + "'" + notLoadedWarning).str();
}

} // namespace lens

#endif
