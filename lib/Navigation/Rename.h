#ifndef LENS_NAVIGATION_RENAME_H
#define LENS_NAVIGATION_RENAME_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// The name at `cursor`, or why it cannot be renamed whatever the new name is.
Expected<Id> findRenamable(const Listing &listing, Offset cursor);

/// The edits that give `name`, which comes from `findRenamable`, a new spelling
/// everywhere. `newName` may lack its sigil, and a symbol its quotes. Fails if
/// the text would not mean the same afterwards.
Expected<std::vector<TextEdit>> renameEverywhere(const Listing &listing,
                                                 Id name, StringRef newName);

} // namespace lens

#endif
