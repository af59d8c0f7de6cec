// Finds in a dump the ops on which nested passes run, by indentation alone.
// That is many times faster than the syntax index.

#ifndef LENS_LOG_ANCHOROPS_H
#define LENS_LOG_ANCHOROPS_H

#include "lib/Log/Banner.h"
#include "lib/Syntax/Listing.h"
#include "llvm/ADT/StringSet.h"

namespace lens {

struct AnchorOp {
  OpKey key;
  /// Whole lines.
  Range range;
  unsigned indentation = 0;
  /// The nearest one around it.
  Id parent = noId;
  /// The names of all ops from below that one down to this, with slashes.
  std::string path;
  /// Tells apart modules that have no name.
  std::string firstInnerSymbol;
  /// Of its lines but for indentation, without those of the others in it.
  uint64_t ownHash = 0;
};

/// The outermost op of printed IR, and then those with one of the `names`, in
/// order. There is always the first.
std::vector<AnchorOp> findAnchorOps(StringRef ir,
                                    const llvm::StringSet<> &names);

} // namespace lens

#endif
