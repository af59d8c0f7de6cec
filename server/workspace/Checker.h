#ifndef LENS_SERVER_WORKSPACE_CHECKER_H
#define LENS_SERVER_WORKSPACE_CHECKER_H

#include "server/pool/WorkerPool.h"
#include "server/workspace/Snapshot.h"
#include "server/workspace/ToolChecker.h"
#include <future>
#include <thread>

namespace lens {

/// Finds the parser's and the verifier's errors in successive versions of one
/// document, and asks MLIR only about units that it has not just seen. Used by
/// one thread at a time.
class Checker {
public:
  explicit Checker(WorkerPool &workers) : workers(workers) {}

  /// Gets the number of finished batches and the total, on any thread.
  using OnProgress = function_ref<void(size_t, size_t)>;

  /// All of the diagnostics have a range.
  Expected<std::vector<Diagnostic>> check(const Snapshot &snapshot,
                                          const std::stop_token &stop,
                                          OnProgress onProgress = nullptr);

private:
  /// Offsets are into the unit's own slice, so that it holds when text moves.
  struct Result {
    Units::Symbols symbols = Units::Symbols::Included;
    bool parsed = false;
    std::vector<Diagnostic> diagnostics;
    /// How the worker ended, if it died before it answered.
    std::string termination;

    bool isClean() const { return parsed && diagnostics.empty(); }
  };

  /// The slice of a large function, as it was in some version.
  struct LargeSlice {
    std::shared_ptr<const Text> text;
    Slice slice;
  };

  /// A check of the slice that an edit is likely to give. It runs while the new
  /// version is being indexed, and counts only if that gives the same slice.
  struct HeadStart {
    Slice slice;
    std::shared_future<std::optional<Result>> result;
    /// Last, so that it ends before the rest is destroyed.
    std::jthread thread;
  };

  void startAhead(const Text &text);
  Error checkAll(const Snapshot &snapshot, ArrayRef<Unit> units,
                 const std::stop_token &stop, OnProgress onProgress);
  /// Returns false if there is an error that could be in any of the units.
  Expected<bool> checkBatch(const Snapshot &snapshot, ArrayRef<Unit> batch,
                            const std::stop_token &stop);
  Expected<Result> checkSlice(const Slice &slice, Units::Symbols symbols,
                              const std::stop_token &stop);
  static void report(const Snapshot &snapshot, const Unit &unit,
                     const Result &result, bool surroundingsParse,
                     std::vector<Diagnostic> &diagnostics);

  WorkerPool &workers;
  ToolChecker toolChecker;
  /// Guards the results while several batches are checked.
  std::mutex mutex;
  std::unordered_map<uint64_t, Result> results;
  std::optional<LargeSlice> lastLarge;
  std::optional<HeadStart> headStart;
};

/// The range and the name for a message about a whole unit.
Range placeOfUnit(const Listing &listing, const Unit &unit);
std::string nameOfUnit(const Listing &listing, const Unit &unit);

} // namespace lens

#endif
