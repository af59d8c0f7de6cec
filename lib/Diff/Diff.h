// Compares two listings of printed IR, op by op. Renumbering is no change.

#ifndef LENS_DIFF_DIFF_H
#define LENS_DIFF_DIFF_H

#include "lib/Diff/KeyedListing.h"
#include "lib/Diff/Provenance.h"

namespace lens {

enum class RowKind : uint8_t {
  Same,
  Added,
  Removed,
  Changed,
  Moved,
  /// A removed line, and an added one that was made from it. Only an `Excerpt`
  /// has these.
  Replaced,
};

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

  void add(RowKind kind);
  OpCounts &operator+=(const OpCounts &other);
  bool operator==(const OpCounts &) const = default;
};

struct LineMatches {
  std::vector<Match> inOrder;
  /// The other pairs. It may repeat some of those above.
  std::vector<Match> moved;
};

/// A run of rows that are not `Same`.
struct Hunk {
  size_t begin;
  size_t end;
};

std::vector<Hunk> findHunks(ArrayRef<Row> rows);

/// Refers to the listings, which must outlive it.
class Diff {
public:
  /// Matches ops by their text, and by where their operands come from.
  Diff(const KeyedListing &before, const KeyedListing &after);
  /// Matches the ops of a step's input and result by identity, if the step was
  /// observed. `opsBefore` are the links of the step that made the input.
  Diff(const KeyedListing &before, const KeyedListing &after,
       ArrayRef<OpLink> opsBefore, const Provenance &provenance);

  const KeyedListing &before;
  const KeyedListing &after;
  std::vector<Row> rows;
  OpCounts counts;

  std::vector<Hunk> hunks() const { return findHunks(rows); }
  /// For each child of the result's top modules, in order. The rest of `counts`
  /// is about the modules themselves, and about children that are gone.
  std::vector<OpCounts> countsByMember() const;
  /// What has happened to the op that starts on a line of `after`. One that has
  /// both moved and changed has moved.
  RowKind kindOfOpAt(unsigned line) const { return opKinds[after.owner[line]]; }
  /// The line on the other side, or `noId`.
  Id lineAfter(unsigned line) const { return successorOf[line]; }
  Id lineBefore(unsigned line) const { return predecessorOf[line]; }
  /// Keys for names that are equal if the two names mean the same.
  Key keyOfNameBefore(Id name) const;
  Key keyOfNameAfter(Id name) const;

private:
  void addRows(ArrayRef<Match> inOrder);
  void classifyOps();
  bool saysTheSame(Match match) const;
  void link(Match match);

  std::vector<Id> successorOf;
  std::vector<Id> predecessorOf;
  /// By the ops of `after`.
  std::vector<RowKind> opKinds;
};

} // namespace lens

#endif
