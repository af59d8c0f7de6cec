#ifndef LENS_NAVIGATION_BRACKETS_H
#define LENS_NAVIGATION_BRACKETS_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Visits each pair of `()`, `[]`, `{}` and `<>` in `range` as it closes, with
/// the brackets. Those that have no partner are passed over.
void forEachBracketPair(const Text &text, Range range,
                        function_ref<void(Range)> visit);

} // namespace lens

#endif
