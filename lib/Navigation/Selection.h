#ifndef LENS_NAVIGATION_SELECTION_H
#define LENS_NAVIGATION_SELECTION_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// Ever larger ranges around `cursor`: its token, brackets, ops, blocks and
/// regions, its chunk, and last the whole text.
std::vector<Range> findSelections(const Listing &listing, Offset cursor);

} // namespace lens

#endif
