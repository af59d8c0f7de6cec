#ifndef LENS_SYNTAX_TRAILINGLOCATIONS_H
#define LENS_SYNTAX_TRAILINGLOCATIONS_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Each whole `loc(...)` in `range` that follows an op or an argument. One that
/// is the value of an attribute or an alias does not count.
std::vector<Range> findTrailingLocations(const Text &text, Range range);

} // namespace lens

#endif
