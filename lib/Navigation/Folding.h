#ifndef LENS_NAVIGATION_FOLDING_H
#define LENS_NAVIGATION_FOLDING_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// Folding hides the lines after the first, up to and including the last.
struct Fold {
  unsigned firstLine = 0;
  unsigned lastLine = 0;
  bool isComment = false;
};

/// Regions, labelled blocks, runs of comments, and ops and brackets that span
/// lines. In textual order, with at most one starting on any line.
std::vector<Fold> findFolds(const Listing &listing);

} // namespace lens

#endif
