// Carries the effect of a pipeline into the user's text, so that what it did
// not touch keeps its comments, names and layout.

#ifndef LENS_EDIT_SPLICE_H
#define LENS_EDIT_SPLICE_H

#include "lib/Syntax/Listing.h"

namespace lens {

struct Splice {
  /// One chunk, as the user wrote it.
  const Listing &source;
  /// The ops of `source` that the pipeline did not see, in order.
  ArrayRef<Id> omitted;
  /// Its IR, printed without aliases.
  const Listing &before;
  const Listing &after;
  /// If set, no other function is changed or removed.
  Id onlyFunction = noId;
};

/// Edits of the source that replace each changed member of a module as a whole.
/// Gives nothing if the change cannot be told in that way.
std::optional<std::vector<Edit>> spliceChanges(const Splice &splice);

/// `printed`, with `indentation` before each later line, and with the line
/// endings of `target`.
std::string fitInto(const Text &target, StringRef printed,
                    StringRef indentation);

} // namespace lens

#endif
