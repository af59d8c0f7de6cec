#ifndef LENS_SYNTAX_RESOLVER_H
#define LENS_SYNTAX_RESOLVER_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// Links each name in the newest chunk of `listing` to its definition.
/// `possibleBindings` comes from `indexChunk`.
void resolveLastChunk(Listing &listing, ArrayRef<Id> possibleBindings);

} // namespace lens

#endif
