// Finds new places for what the user wrote between the ops.

#ifndef LENS_EDIT_NOTES_H
#define LENS_EDIT_NOTES_H

#include "lib/Edit/Naming.h"

namespace lens {

/// Written text that no print shows: a comment, a declaration, an op that is
/// hidden or implicit; or, if it is empty, a blank line.
struct Aside {
  Range range;
  /// The written item whose body it is in.
  Id parent = noId;
};

using Asides = std::vector<Aside>;

struct PlacedNotes {
  /// By item of the result.
  DenseMap<Id, Asides> above;
  DenseMap<Id, Asides> trailing;
  /// By item and body: on the line that opens it, and after its last item.
  DenseMap<std::pair<Id, unsigned>, Asides> opening;
  DenseMap<std::pair<Id, unsigned>, Asides> closing;
};

/// Comments follow their op, or else its name. The rest, and the lines for lit
/// and FileCheck, stay between the ops that do not move. Only a comment that
/// trails a removed op is dropped.
PlacedNotes placeNotes(const Correspondence &texts, ArrayRef<Spelling> names);

} // namespace lens

#endif
