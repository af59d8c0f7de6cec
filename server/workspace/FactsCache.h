#ifndef LENS_SERVER_WORKSPACE_FACTSCACHE_H
#define LENS_SERVER_WORKSPACE_FACTSCACHE_H

#include "lib/Assist/Facts.h"
#include "server/pool/WorkerPool.h"
#include "server/support/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Keeps the types and bounds of one document's units, across its versions. All
/// offsets are into the snapshot that is given. Safe on any thread.
class FactsCache {
public:
  explicit FactsCache(WorkerPool &workers) : workers(workers) {}

  /// Analyses every unit that is not known yet. After each batch, `onProgress`
  /// gets how many are left, and whether the warnings are due to be shown.
  void sweep(const Snapshot &snapshot, const std::stop_token &stop,
             function_ref<void(size_t, bool)> onProgress);
  /// Makes the sweep analyse the units from this offset on first.
  void prefer(Offset offset) { preferred = offset; }
  /// The facts in `range`, as far as a sweep has come by the deadline. If
  /// that is not all, `onRest` is called once the last missing unit is known.
  Facts awaitSweep(const Snapshot &snapshot, Range range, Deadline deadline,
                   const std::stop_token &stop,
                   std::function<void()> onRest = nullptr);
  /// The facts in some ranges of one unit, without waiting for its turn. At the
  /// deadline there may be only types, or nothing.
  Facts describe(const SnapshotPtr &snapshot, ArrayRef<Range> ranges,
                 Deadline deadline, const std::stop_token &stop);

  /// For the accesses that are known to be out of range.
  std::vector<Diagnostic> warnings(const Snapshot &snapshot);
  /// For the units on which the analysis itself crashed.
  std::vector<Diagnostic> failures(const Snapshot &snapshot);

private:
  /// Its offsets are within the unit, and so hold for as long as its key does.
  struct Entry {
    Facts facts;
    bool hasWarnings = false;
    /// How the worker ended, if it died before it answered.
    std::string termination;
  };

  /// Stores what a worker finds. Returns false if there is an error that could
  /// be in any of the units. For a single unit, `onFacts` gets the types and
  /// then all facts, with offsets within the unit.
  Expected<bool> analyze(const Snapshot &snapshot, ArrayRef<Unit> batch,
                         const std::stop_token &stop,
                         function_ref<void(Facts)> onFacts = nullptr);
  std::shared_ptr<const Entry> find(const Unit &unit);

  WorkerPool &workers;
  std::atomic<Offset> preferred = 0;
  std::mutex mutex;
  std::condition_variable_any stored;
  std::unordered_map<uint64_t, std::shared_ptr<const Entry>> entries;
  /// What to call when a unit gets its entry.
  std::unordered_map<uint64_t, std::function<void()>> awaited;
  /// Whether any entry has ever had a warning. Few files have any.
  std::atomic<bool> mayHaveWarnings = false;
  BackgroundAnswers<Facts> urgent;
};

/// Without bounds, and not kept. Empty if the unit does not parse.
Facts findTypes(WorkerPool &workers, const Snapshot &snapshot, const Unit &unit,
                const std::stop_token &stop);

} // namespace lens

#endif
