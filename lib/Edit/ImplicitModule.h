#ifndef LENS_EDIT_IMPLICITMODULE_H
#define LENS_EDIT_IMPLICITMODULE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// Puts the module of `printed` around the ops of `text`, if the parser would
/// not make the same one up. The ops keep their indentation.
std::string spellOutModule(std::string text, const Listing &printed);

} // namespace lens

#endif
