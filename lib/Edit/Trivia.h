// Finds new places for comments and other text between the ops.

#ifndef LENS_EDIT_TRIVIA_H
#define LENS_EDIT_TRIVIA_H

#include "lib/Edit/Naming.h"

namespace lens {

/// Written text that no print shows: a comment, a declaration, an op that is
/// hidden or implicit; or, if it is empty, a blank line.
struct Trivia {
  Range range;
  /// The written item whose body it is in.
  Id parent = noId;
};

using TriviaList = std::vector<Trivia>;

struct PlacedTrivia {
  /// By item of the result.
  DenseMap<Id, TriviaList> above;
  DenseMap<Id, TriviaList> trailing;
  /// By item and body: on the line that opens it, and after its last item.
  DenseMap<std::pair<Id, unsigned>, TriviaList> opening;
  DenseMap<std::pair<Id, unsigned>, TriviaList> closing;
};

/// Comments follow their op, or else its name. The rest, and the lines for lit
/// and FileCheck, stay between the ops that do not move. Only a comment that
/// trails a removed op is dropped.
PlacedTrivia placeTrivia(const Correspondence &texts,
                         ArrayRef<ChosenName> names);

} // namespace lens

#endif
