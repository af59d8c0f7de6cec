// From a cursor to the names that belong together.

#ifndef LENS_NAVIGATION_REFERENCES_H
#define LENS_NAVIGATION_REFERENCES_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// The name at `cursor`, which may also rest on the `#1` of `%x#1`.
Id nameAtCursor(const Listing &listing, Offset cursor);

/// The 1 of `%x#1`. A use of `%x` means `%x#0`.
unsigned resultNumber(const Listing &listing, Id name);

/// The op whose own name is at `cursor`.
Id opNamedAt(const Listing &listing, Offset cursor);

/// Where "go to definition" leads from a name, or `noId`.
Id findDefinition(const Listing &listing, Id name);

/// All occurrences of the name at `cursor`, in textual order. On the `#1` of
/// `%x#1`, the uses of the other results are left out. An op's name stands for
/// the symbol or the results that it defines.
std::vector<Id> findReferences(const Listing &listing, Offset cursor);

} // namespace lens

#endif
