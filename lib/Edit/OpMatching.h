// Finds the ops of a pipeline's input again in its result.

#ifndef LENS_EDIT_OPMATCHING_H
#define LENS_EDIT_OPMATCHING_H

#include "lib/Edit/OpTree.h"

namespace lens {

enum class Kinship : uint8_t {
  /// The item has no counterpart.
  New,
  /// It takes the place of its counterpart, but reads differently.
  Changed,
  /// Its own text differs at most in the values and blocks that it names.
  Alike,
  /// It is a function that is printed just as it was.
  Identical,
};

struct Counterpart {
  Id before = noId;
  /// The item that it was made from, if that is known. Many may share one.
  Id origin = noId;
  Kinship kinship = Kinship::New;
};

/// One for each item of `after`. Both trees are of printed IR. `origins` gives,
/// for each op of `after`'s listing, one of `before`'s or `noId`. A wrong match
/// can misplace a name or a comment, but does not change what the text means.
std::vector<Counterpart> matchOps(const OpTree &before, const OpTree &after,
                                  ArrayRef<Id> origins);

} // namespace lens

#endif
