// A trace that pages are showing, and what has been worked out for them.

#ifndef LENS_SERVER_VIEWER_SHOWNTRACE_H
#define LENS_SERVER_VIEWER_SHOWNTRACE_H

#include "lib/Diff/Excerpt.h"
#include "server/support/RecentCache.h"
#include "server/trace/TraceSource.h"
#include "server/viewer/Arrangement.h"
#include "server/workspace/FactsCache.h"

namespace lens {

/// Some rows of the diff between two steps.
struct ComparedSteps {
  size_t base = 0;
  size_t step = 0;
  std::shared_ptr<const LazyDiff> comparison;
  Excerpt excerpt;

  size_t stepOn(DiffSide side) const {
    return side == DiffSide::Before ? base : step;
  }
};

/// A step's result as a document, of which MLIR can be asked.
struct StepDocument {
  StepDocument(SnapshotPtr snapshot, WorkerPool &workers)
      : snapshot(std::move(snapshot)), factsCache(workers) {}

  SnapshotPtr snapshot;
  FactsCache factsCache;
};

/// The part of an answer that is known so far.
template <typename Value>
struct Partial {
  Value value;
  bool isComplete = false;
};

/// Lasts while steps are added to one trace. Safe on any thread.
struct ViewCaches {
  RecentCache<std::pair<size_t, size_t>, const LazyDiff> comparisons{4};
  RecentCache<std::tuple<size_t, size_t, std::string>, const ComparedSteps>
      excerpts{4};
  RecentCache<std::pair<size_t, std::string>, const Json> censuses{512};
  RecentCache<const Text *, StepDocument> documents{3};
  BackgroundAnswers<Partial<Facts>> types{4};
  BackgroundAnswers<Partial<std::vector<Offer>>> offers;

  /// Held for as long as a replay runs.
  std::mutex replaying;
  /// By step, with the patterns that declined.
  std::map<size_t, Provenance> replays;
};

/// The trace as it was at one moment.
struct ShownTrace {
  unsigned id = 0;
  SnapshotPtr file;
  Arrangement pipeline;
  Trace trace;
  std::shared_ptr<ViewCaches> notes;
  std::shared_ptr<const TraceSource> source;
};

} // namespace lens

#endif
