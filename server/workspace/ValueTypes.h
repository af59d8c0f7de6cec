#ifndef LENS_SERVER_WORKSPACE_VALUETYPES_H
#define LENS_SERVER_WORKSPACE_VALUETYPES_H

#include "lib/Assist/Facts.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// The type of the value that a name stands for: as MLIR has found it, or else
/// as far as the text tells. `chosen` picks one result of a group.
std::string typeOfValue(const Listing &listing, const Facts &types, Id name,
                        std::optional<unsigned> chosen = std::nullopt);

} // namespace lens

#endif
