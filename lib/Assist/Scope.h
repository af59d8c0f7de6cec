// The names that can be used at a place, going by the syntax index alone. Each
// function gives definitions, in textual order.

#ifndef LENS_ASSIST_SCOPE_H
#define LENS_ASSIST_SCOPE_H

#include "lib/Catalog/Catalog.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// The last character before `offset` that is not blank, within its chunk. In
/// text that is cut short, that lies in the open constructs, and `offset` not.
Offset lastMarkBefore(const Listing &listing, Offset offset);

/// The innermost region that is open at `offset`.
Id regionAt(const Listing &listing, Offset offset);

std::vector<Id> valuesInScope(const Listing &listing, Offset offset);
std::vector<Id> labelsInScope(const Listing &listing, Offset offset);
/// After `@outer::`, those inside `@outer`.
std::vector<Id> symbolsInScope(const Listing &listing, Offset offset);
/// `sigil` is `#` or `!`.
std::vector<Id> aliasesInScope(const Listing &listing, Offset offset,
                               char sigil);

/// The dialect whose ops need no prefix in `region`.
StringRef defaultDialectIn(const Listing &listing, Id region);

/// Also for an op that is written without its dialect. Null if it is unknown.
const OpTopic *topicOfOp(const Listing &listing, Id op);
/// With its dialect, as far as that can be told.
StringRef fullNameOfOp(const Listing &listing, Id op);

} // namespace lens

#endif
