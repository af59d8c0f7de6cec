#ifndef LENS_SERVER_LSP_HOVER_H
#define LENS_SERVER_LSP_HOVER_H

#include "lib/Bounds/Facts.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// Markdown for an occurrence of a value's name. `values` are what the name's
/// definition stands for. With none, it shows the defining line.
std::string renderHover(const Listing &listing, Id name,
                        ArrayRef<ValueFacts> values);

} // namespace lens

#endif
