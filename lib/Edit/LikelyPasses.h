#ifndef LENS_EDIT_LIKELYPASSES_H
#define LENS_EDIT_LIKELYPASSES_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// The passes worth trying on `function`, going by the ops in it. Those that
/// are about the op at `cursor` come first.
std::vector<std::string> likelyPasses(const Listing &listing, Id function,
                                      Offset cursor);

/// The same for a whole module, in the order of a usual lowering. Some have
/// options.
std::vector<std::string> likelyPasses(const Listing &listing);

} // namespace lens

#endif
