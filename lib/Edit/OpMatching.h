// Turns links into pairs: which op or label of a pipeline's result takes the
// place of which in its input.

#ifndef LENS_EDIT_OPMATCHING_H
#define LENS_EDIT_OPMATCHING_H

#include "lib/Edit/OpTree.h"

namespace lens {

enum class Similarity : uint8_t {
  /// The item has no counterpart.
  New,
  /// It takes the place of its counterpart, but reads differently.
  Changed,
  /// Its own text differs at most in the values and blocks that it names.
  SameText,
  /// It is a function that is printed just as it was.
  Identical,
};

struct ItemMatch {
  Id before = noId;
  /// The item that it was made from, if that is known. Many may share one.
  Id origin = noId;
  Similarity similarity = Similarity::New;
};

/// One for each item of `after`. Both trees are of printed IR. `origins` gives,
/// for each op of `after`'s listing, one of `before`'s or `noId`. A wrong match
/// can misplace a name or a comment, but does not change what the text means.
std::vector<ItemMatch> matchOps(const OpTree &before, const OpTree &after,
                                ArrayRef<Id> origins);

} // namespace lens

#endif
