#ifndef LENS_SERVER_WORKSPACE_BATCHES_H
#define LENS_SERVER_WORKSPACE_BATCHES_H

#include "lib/Syntax/Units.h"

namespace lens {

/// Groups units that can share a slice, and with it a trip to a worker and the
/// parsing of what they all refer to.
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

/// Splits a batch that fails until the units at fault are alone, so that no
/// answer depends on the grouping. `attempt` returns whether it has settled its
/// units, as it must for a single one.
inline Error
settleByHalves(ArrayRef<Unit> batch,
               function_ref<Expected<bool>(ArrayRef<Unit>)> attempt) {
  Expected<bool> isSettled = attempt(batch);
  if (!isSettled || *isSettled)
    return isSettled.takeError();
  if (Error error = settleByHalves(batch.take_front(batch.size() / 2), attempt))
    return error;
  return settleByHalves(batch.drop_front(batch.size() / 2), attempt);
}

/// Keeps a cache by unit key from growing with the number of edits. A few
/// outdated entries may stay, since an undo brings their text back.
template <typename Cache>
void pruneOutdated(Cache &cache, ArrayRef<Unit> current) {
  constexpr size_t maxOutdated = 8;
  if (cache.size() <= current.size() + maxOutdated)
    return;
  DenseSet<uint64_t> keys(llvm::from_range,
                          llvm::map_range(current, std::mem_fn(&Unit::key)));
  std::erase_if(cache,
                [&](const auto &entry) { return !keys.contains(entry.first); });
}

} // namespace lens

#endif
