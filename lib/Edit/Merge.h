// Carries what a pipeline did into the user's text. Two prints, from before and
// after, tell what changed; all else is taken from the text as it was written.

#ifndef LENS_EDIT_MERGE_H
#define LENS_EDIT_MERGE_H

#include "lib/Diff/KeyedListing.h"
#include "lib/Diff/Provenance.h"
#include "lib/Edit/Aliases.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

/// The ops to take from the print as they are, because merging them has failed.
/// Their comments stay.
struct Reprint {
  enum class Extent : uint8_t { Listed, Changed, All };

  Extent extent = Extent::Listed;
  /// The members of modules to reprint, for `Listed`.
  llvm::StringSet<> symbols;

  /// As for `Transformed::reprinted`.
  std::vector<std::string> describe() const;
};

struct MergeInputs {
  /// One chunk.
  const Listing &written;
  /// The ops of `written` that the pipeline did not see, in order.
  ArrayRef<Id> omitted;
  const Aliases &aliases;
  /// Each is one module, printed without aliases.
  const KeyedListing &before;
  const KeyedListing &after;
  /// From the ops of `after` to those of `before`.
  ArrayRef<OpLink> links;
  const Reprint &reprint;
};

/// The new text. It rests on guesses about custom syntax, so it must be
/// checked.
std::string mergeText(const MergeInputs &merge);

} // namespace lens

#endif
