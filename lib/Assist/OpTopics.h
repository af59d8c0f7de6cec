// The catalog's entry for an op that may be written without its dialect.

#ifndef LENS_ASSIST_OPTOPICS_H
#define LENS_ASSIST_OPTOPICS_H

#include "lib/Catalog/Catalog.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// The dialect whose ops need no prefix in `region`.
StringRef defaultDialectIn(const Listing &listing, Id region);

/// Null if it is unknown.
const OpTopic *topicOfOp(const Listing &listing, Id op);
/// With its dialect, as far as that can be told.
StringRef fullNameOfOp(const Listing &listing, Id op);

} // namespace lens

#endif
