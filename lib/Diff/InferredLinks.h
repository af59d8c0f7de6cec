// Links between the ops of steps that nobody watched, from their text alone.

#ifndef LENS_DIFF_INFERREDLINKS_H
#define LENS_DIFF_INFERREDLINKS_H

#include "lib/Diff/Diff.h"

namespace lens {

/// The ops of printed IR, without sources.
std::vector<OpLink> listPrintedOps(const KeyedListing &printed);

/// Gives each of those its place in the file that it was printed from.
void linkToWritten(const KeyedListing &printed, const Listing &written,
                   std::vector<OpLink> &ops);

/// Guesses a source for each op on the right of a diff by text. It goes by
/// locations, then by whose users an op has taken over, then by names and
/// places.
std::vector<OpLink> inferLinks(const Diff &diff);

} // namespace lens

#endif
