#ifndef LENS_EDIT_IMPLICITMODULE_H
#define LENS_EDIT_IMPLICITMODULE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// Puts the module of `printed` around the ops of `text`, unless the parser
/// would create the same one implicitly. The ops keep their indentation.
std::string addExplicitModule(std::string text, const Listing &printed);

} // namespace lens

#endif
