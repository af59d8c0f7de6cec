// A trace that pages are showing, and what has been worked out for them.

#ifndef LENS_SERVER_VIEWER_EXHIBIT_H
#define LENS_SERVER_VIEWER_EXHIBIT_H

#include "lib/Diff/Excerpt.h"
#include "server/viewer/Arrangement.h"
#include "server/workspace/Describer.h"
#include "server/workspace/LogTracer.h"
#include "server/workspace/Offers.h"
#include "server/workspace/RecentCache.h"

namespace lens {

/// Some rows of the diff between two steps.
struct ComparedSteps {
  size_t base = 0;
  size_t step = 0;
  std::shared_ptr<const Comparison> comparison;
  Excerpt excerpt;

  size_t stepOn(DiffSide side) const {
    return side == DiffSide::Before ? base : step;
  }
};

/// A step's result as a document, of which MLIR can be asked.
struct StageDocument {
  StageDocument(SnapshotPtr snapshot, WorkerPool &workers)
      : snapshot(std::move(snapshot)), describer(workers) {}

  SnapshotPtr snapshot;
  Describer describer;
};

/// The part of an answer that is known so far.
template <typename Value>
struct Partial {
  Value value;
  bool isComplete = false;
};

/// Lasts while steps are added to one trace. Safe on any thread.
struct TraceNotes {
  RecentCache<std::pair<size_t, size_t>, const Comparison> comparisons{4};
  RecentCache<std::tuple<size_t, size_t, std::string>, const ComparedSteps>
      excerpts{4};
  RecentCache<std::pair<size_t, std::string>, const Json> censuses{512};
  RecentCache<const Text *, StageDocument> documents{3};
  BackgroundAnswers<Partial<Facts>> types{4};
  BackgroundAnswers<Partial<std::vector<Offer>>> offers;

  /// Held for as long as a replay runs.
  std::mutex replaying;
  /// By step, with the patterns that declined.
  std::map<size_t, Provenance> replays;
};

/// The trace as it was at one moment.
struct Exhibit {
  unsigned id = 0;
  SnapshotPtr file;
  Arrangement pipeline;
  Trace trace;
  std::shared_ptr<TraceNotes> notes;
  /// Gives the IR that the trace of a large log lacks.
  std::shared_ptr<const LogTracer> log;
};

} // namespace lens

#endif
