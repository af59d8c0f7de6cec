// Turns the rows of a diff into styled text.

#ifndef LENS_DIFF_HIGHLIGHT_H
#define LENS_DIFF_HIGHLIGHT_H

#include "lib/Diff/Diff.h"
#include "lib/Diff/ShownLine.h"

namespace lens {

struct HighlightedRow {
  std::vector<Span> before;
  std::vector<Span> after;
};

/// The sides show the listings of `diff`. A hidden location is shown all the
/// same if nothing else of its line has changed.
HighlightedRow highlight(const Diff &diff, const Row &row,
                         const ShownListing &before, const ShownListing &after);

/// As the lines were printed.
inline HighlightedRow highlight(const Diff &diff, const Row &row) {
  return highlight(diff, row, ShownListing(diff.before),
                   ShownListing(diff.after));
}

} // namespace lens

#endif
