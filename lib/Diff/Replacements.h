// Tells which new ops have replaced which old op, between two ops that stay.

#ifndef LENS_DIFF_REPLACEMENTS_H
#define LENS_DIFF_REPLACEMENTS_H

#include "lib/Diff/Diff.h"
#include "lib/Diff/PrintedOps.h"

namespace lens {

/// An op with regions is listed again where each ends, since ops may be made
/// for it there too.
struct ErasedOp {
  OpIndex op = noId;
  bool isEnd = false;
};

/// The ops that are gone from one place, and those that stand there now. Both
/// are in order, and neither is empty.
struct ReplacedRange {
  const Diff &diff;
  const PrintedOps &before;
  /// Its links are those that are known so far.
  const PrintedOps &after;
  ArrayRef<ErasedOp> erased;
  ArrayRef<OpIndex> created;
};

/// The source of each created op, or `noId` for one that was only hoisted here.
/// A pattern puts its ops side by side where the old op was, so this cuts the
/// created ops into runs, one for each erased op that was not dead. It takes
/// linear time.
std::vector<OpIndex> findReplaced(const ReplacedRange &range);

} // namespace lens

#endif
