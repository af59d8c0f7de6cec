#ifndef LENS_SERVER_WORKSPACE_BATCHES_H
#define LENS_SERVER_WORKSPACE_BATCHES_H

#include "lib/Syntax/Units.h"

namespace lens {

/// Groups units that can share a slice, and with it a trip to a worker and the
/// parsing of what they all refer to. A batch that meets any trouble is split
/// down to the units at fault, so that no answer depends on the grouping.
inline std::vector<ArrayRef<Unit>> batchUnits(const Listing &listing,
                                              ArrayRef<Unit> units) {
  constexpr size_t batchBytes = 64 << 10;
  std::vector<ArrayRef<Unit>> batches;
  while (!units.empty()) {
    const Unit &first = units.front();
    size_t bytes = 0;
    ArrayRef<Unit> batch = units.take_while([&](const Unit &unit) {
      if (unit.function == noId || unit.chunk != first.chunk ||
          listing.ops[unit.function].parent !=
              listing.ops[first.function].parent)
        return false;
      bytes += listing.ops[unit.function].range.size();
      return bytes <= batchBytes;
    });
    batches.push_back(batch.empty() ? units.take_front() : batch);
    units = units.drop_front(batches.back().size());
  }
  return batches;
}

} // namespace lens

#endif
