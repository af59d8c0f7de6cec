// IR that is kept between runs, so that a later one can start in the middle.

#ifndef LENS_TRACE_CHECKPOINT_H
#define LENS_TRACE_CHECKPOINT_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// A line and a column in bytes, both from 1, as in MLIR's locations.
struct Place {
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const Place &) const = default;
};

/// How an edit of the file moves the places after it.
struct Move {
  Place oldEnd;
  Place newEnd;

  Place apply(Place place) const {
    if (place < oldEnd)
      return place;
    return {place.line - oldEnd.line + newEnd.line,
            place.line == oldEnd.line
                ? place.column - oldEnd.column + newEnd.column
                : place.column};
  }
};

/// How to put a module together from the bytecode of others.
struct Assembly {
  struct Module {
    std::string bytecode;
    /// The edits that the file has had since this was written.
    std::vector<Move> moves;
  };
  /// An op at the top of one of those modules, by its position.
  struct Member {
    Id module = 0;
    Id position = 0;
  };

  /// The first also gives the module itself.
  std::vector<Module> modules;
  /// If there are none, the first module is taken whole.
  std::vector<Member> members;
};

} // namespace lens

#endif
