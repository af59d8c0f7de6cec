#ifndef LENS_SYNTAX_DIALECTS_H
#define LENS_SYNTAX_DIALECTS_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// How many of the ops in `[first, end)` are of each dialect.
std::map<std::string, size_t> countDialects(const Listing &listing, Id first,
                                            Id end);

} // namespace lens

#endif
