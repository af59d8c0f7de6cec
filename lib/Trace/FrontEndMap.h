// Maps the ops of one step to places in a front end's source.

#ifndef LENS_TRACE_FRONTENDMAP_H
#define LENS_TRACE_FRONTENDMAP_H

#include "lib/Navigation/FileLocations.h"
#include "lib/Trace/SourceMap.h"

namespace lens {

/// An op has the places that its `loc` names, or else those of its nearest
/// ancestor with any. So it has some even if the steps print no locations.
class FrontEndMap {
public:
  /// `file` is the listing of the traced file.
  FrontEndMap(const SourceMap &sources, const Listing &file, size_t step);

  ArrayRef<FileLocation> locationsOf(OpIndex op) const {
    return op < listOfOp.size() ? lists[listOfOp[op]] : lists.front();
  }
  /// The ops that have a place on a line of a file, in order.
  std::vector<OpIndex> opsOn(StringRef file, unsigned line) const;
  /// By line. An op counts once on each of its lines.
  using LineCounts = std::map<unsigned, size_t>;
  /// By file.
  std::map<std::string, LineCounts> countOps() const;

private:
  class Reader;

  /// The first is empty.
  std::vector<std::vector<FileLocation>> lists{1};
  /// Empty if no op has a place.
  std::vector<Id> listOfOp;
};

} // namespace lens

#endif
