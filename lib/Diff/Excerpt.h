// The rows of a diff that a reader has asked for.

#ifndef LENS_DIFF_EXCERPT_H
#define LENS_DIFF_EXCERPT_H

#include "lib/Diff/Diff.h"
#include "lib/Diff/ShownListing.h"

namespace lens {

enum class DiffSide : uint8_t { Before, After };

/// The lines of a function from `listFunctions`, which are none if the listing
/// lacks it. An empty name gives all lines.
Range linesOf(const KeyedListing &listing, StringRef function);

/// Refers to the diff, which must outlive it.
class Excerpt {
public:
  /// `function` is a name from `listFunctions`, or empty for all rows.
  Excerpt(const Diff &diff, StringRef function);

  const Diff &diff;
  std::vector<Row> rows;

  /// Puts each removed op beside the first that was made from it, where the
  /// order of both sides allows. The links are those that the diff was given.
  void pairReplacements(ArrayRef<OpLink> opsBefore, ArrayRef<OpLink> opsAfter);

  /// Drops the rows whose lines are hidden.
  void hideLines(const ShownListing &before, const ShownListing &after);

  OpCounts counts() const;
  /// The rows that show any of `lines`, which are in order.
  std::vector<size_t> rowsOf(DiffSide side, ArrayRef<unsigned> lines) const;
  /// The first row that shows `line` or a later one; or else the last.
  size_t rowNear(DiffSide side, unsigned line) const;
};

} // namespace lens

#endif
