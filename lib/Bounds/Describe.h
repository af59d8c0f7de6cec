#ifndef LENS_BOUNDS_DESCRIBE_H
#define LENS_BOUNDS_DESCRIBE_H

#include "lib/Assist/Facts.h"
#include "lib/Document/ParsedSlice.h"

namespace lens {

/// All that can be known of what the slice owns, which must be valid. Nothing
/// is assumed about the callers of a function.
Facts analyzeBounds(const ParsedSlice &slice);

} // namespace lens

#endif
