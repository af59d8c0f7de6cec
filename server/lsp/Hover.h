// Facts about bounds, as an editor shows them.

#ifndef LENS_SERVER_LSP_HOVER_H
#define LENS_SERVER_LSP_HOVER_H

#include "lib/Bounds/Facts.h"
#include "lib/Syntax/Listing.h"

namespace lens {

struct Hover {
  std::string markdown;
  Range range;
};

/// For a name, or for an access. `factsIn` gives the facts in ranges of one
/// unit. Where it has none, the hover shows the defining line. Links lead to
/// `uri`.
std::optional<Hover> hoverAt(const Listing &listing, Offset cursor,
                             StringRef uri,
                             function_ref<Facts(ArrayRef<Range>)> factsIn);

/// The inlay hint for a loop variable or for dynamic sizes; or nothing.
std::string hintFor(const ValueFacts &value);

} // namespace lens

#endif
