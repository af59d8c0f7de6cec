// The dialects that a text names, and that the catalog lacks.

#ifndef LENS_ASSIST_FOREIGNDIALECTS_H
#define LENS_ASSIST_FOREIGNDIALECTS_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// For each dialect, the first place that names it.
using DialectMentions = std::map<StringRef, Range>;

/// Ops in generic form do not count, since they need no dialect.
DialectMentions findForeignOps(const Listing &listing);
DialectMentions findForeignTypesAndAttributes(const Text &text);

} // namespace lens

#endif
