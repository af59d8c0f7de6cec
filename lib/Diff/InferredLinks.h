// Infers which op of one version of the IR came from which op of another. Logs,
// tools and edits all use this, as they have no observed links.

#ifndef LENS_DIFF_INFERREDLINKS_H
#define LENS_DIFF_INFERREDLINKS_H

#include "lib/Diff/Diff.h"

namespace lens {

/// The ops of printed IR, without sources.
std::vector<OpLink> listPrintedOps(const KeyedListing &printed);

/// Gives each of those its place in the file that it was printed from.
void linkToWritten(const KeyedListing &printed, const Listing &written,
                   std::vector<OpLink> &ops);

/// Matches the ops of some text and of its print in order, by their names
/// alone. Either may leave out a dialect, the module, or a terminator.
std::vector<Match> matchByName(ArrayRef<StringRef> before,
                               ArrayRef<StringRef> after);
SmallVector<StringRef> opNamesOf(const Listing &listing);

/// Matches the lines of two prints by their text, and by where their operands
/// come from, around the `known` pairs. A diff shows these pairs, and the links
/// below start from them.
LineMatches matchByText(const KeyedListing &before, const KeyedListing &after,
                        ArrayRef<Match> known = {});

/// Guesses a source for each op on the right of a diff by text. It goes by
/// locations, then by whose users an op has taken over, then by names and
/// places.
std::vector<OpLink> inferLinks(const Diff &diff);

/// The same for the merge of an edit, where a constant must not get the name of
/// one with another value. `knownSources` may give, for each of `after.ops`,
/// one of `before.ops` or `noId`. Those become `Created` links, and replace all
/// guesses but the matches by text.
std::vector<OpLink> inferLinksForEdit(const KeyedListing &before,
                                      const KeyedListing &after,
                                      ArrayRef<Id> knownSources);

} // namespace lens

#endif
