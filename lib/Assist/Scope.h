// The names that can be used at a place, going by the syntax index alone. They
// come as definitions, in textual order.

#ifndef LENS_ASSIST_SCOPE_H
#define LENS_ASSIST_SCOPE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// The last character before `offset` that is not blank, within its chunk. In
/// unfinished text, that is inside the open ops and regions, unlike `offset`.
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

} // namespace lens

#endif
