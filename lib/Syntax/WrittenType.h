#ifndef LENS_SYNTAX_WRITTENTYPE_H
#define LENS_SYNTAX_WRITTENTYPE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// The type of a value, where the text says it plainly: after an argument's
/// colon, or after an op's arrow. Otherwise it is empty, since the type after
/// an op's colon may be that of an operand. `result` is the 1 of `%pair#1`.
StringRef writtenTypeOf(const Listing &listing, Id definition, unsigned result);

} // namespace lens

#endif
