// Compares two listings of printed IR, op by op. Renumbering is no change.

#ifndef LENS_DIFF_DIFF_H
#define LENS_DIFF_DIFF_H

#include "lib/Diff/KeyedListing.h"

namespace lens {

enum class RowKind : uint8_t { Same, Added, Removed, Changed, Moved };

/// A line of either listing, or one of each. A moved line has two rows.
struct Row {
  RowKind kind = RowKind::Same;
  Id before = noId;
  Id after = noId;
};

struct OpCounts {
  size_t added = 0;
  size_t removed = 0;
  size_t changed = 0;
  size_t moved = 0;
};

/// A run of rows that are not `Same`.
struct Hunk {
  size_t begin;
  size_t end;
};

/// Refers to the listings, which must outlive it.
class Diff {
public:
  Diff(const KeyedListing &before, const KeyedListing &after);

  const KeyedListing &before;
  const KeyedListing &after;
  std::vector<Row> rows;
  OpCounts counts;

  std::vector<Hunk> hunks() const;
  /// Keys for names that are equal if the two names mean the same.
  Key keyOfNameBefore(Id name) const;
  Key keyOfNameAfter(Id name) const;

private:
  std::vector<Match> matchLines();
  bool hasLeftItsParent(Match match) const;
  void matchLeftoverLines();
  void addRows(ArrayRef<Match> inOrder);
  void countOps();
  bool saysTheSame(Match match) const;
  void link(Match match);

  /// The line on the other side, if any.
  std::vector<Id> successorOf;
  std::vector<Id> predecessorOf;
};

} // namespace lens

#endif
