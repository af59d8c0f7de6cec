#ifndef LENS_SERVER_LSP_HOVER_H
#define LENS_SERVER_LSP_HOVER_H

#include "server/lsp/Query.h"

namespace lens {

struct Hover {
  std::string markdown;
  Range range;
};

/// For a name, an op, a dialect's type or attribute, or a word of a RUN line.
/// Where MLIR cannot tell, it shows the defining line.
std::optional<Hover> hoverFor(const Query &query);

} // namespace lens

#endif
