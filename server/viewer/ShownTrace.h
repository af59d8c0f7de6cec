// A trace that pages are showing, and what has been worked out for them.

#ifndef LENS_SERVER_VIEWER_SHOWNTRACE_H
#define LENS_SERVER_VIEWER_SHOWNTRACE_H

#include "lib/Diff/Excerpt.h"
#include "lib/Trace/FrontEndMap.h"
#include "lib/Trace/WrittenNames.h"
#include "server/support/RecentCache.h"
#include "server/trace/ExpandedStep.h"
#include "server/trace/WhyCopied.h"
#include "server/viewer/EditablePipeline.h"
#include "server/workspace/FactsCache.h"

namespace lens {

/// The diff between two steps, and its rows for one function or for all.
struct ShownDiff {
  size_t base = 0;
  size_t step = 0;
  std::shared_ptr<const LazyDiff> lazyDiff;
  Excerpt excerpt;
  ShownListing before;
  ShownListing after;

  const ShownListing &on(DiffSide side) const {
    return side == DiffSide::Before ? before : after;
  }
  size_t stepOn(DiffSide side) const {
    return side == DiffSide::Before ? base : step;
  }
};

/// A step's IR as a document, for the types and bounds of its values.
struct StepDocument {
  StepDocument(SnapshotPtr snapshot, WorkerPool &workers)
      : snapshot(std::move(snapshot)), factsCache(workers) {}

  SnapshotPtr snapshot;
  FactsCache factsCache;
};

/// The part of an answer that is known so far.
template <typename Value>
struct PartialResult {
  Value value;
  bool isComplete = false;
};

struct ShownTrace;

/// The last id that a viewer has given to a trace.
using TraceIds = std::atomic<unsigned>;

/// The inner steps that replays have found for one trace.
struct Expansions {
  struct Window {
    std::weak_ptr<const ExpandedStep> expanded;
    Id first = noId;
  };

  /// Held for as long as a replay runs.
  std::mutex mutex;
  std::map<size_t, std::shared_ptr<const ExpandedStep>> byStep;
  /// By the id of its trace, which stays when that is dropped and loaded again.
  std::map<unsigned, Window> windows;
  std::list<std::shared_ptr<const ShownTrace>> recent;
};

/// Lasts while steps are added to one trace. Safe on any thread.
struct ViewCaches {
  /// Those that the trace lacks: across several steps, or of a failed one.
  RecentCache<std::pair<size_t, size_t>, const LazyDiff> diffs{4};
  RecentCache<std::tuple<size_t, size_t, std::string, bool>, const ShownDiff>
      excerpts{4};
  RecentCache<std::monostate, const WrittenNames> writtenNames{1};
  /// By step, with the user's names.
  RecentCache<size_t, const ShownListing> listings{32};
  RecentCache<size_t, const FrontEndMap> frontEndMaps{4};
  /// The number of matching lines, by the number of a step.
  BackgroundAnswers<PartialResult<std::map<std::string, size_t>>> searches{4};
  RecentCache<const Text *, StepDocument> documents{3};
  BackgroundAnswers<PartialResult<Facts>> types{4};
  BackgroundAnswers<PartialResult<std::vector<Offer>>> offers;
  BufferCauseCache bufferCauses;
  /// The results of the requests `left` and `finish`.
  BackgroundAnswers<Json> left{1};
  BackgroundAnswers<Json> finish{1};

  /// Held for as long as a replay runs.
  std::mutex replaying;
  /// By step, with the patterns that declined.
  std::map<size_t, Provenance> replays;
  Expansions expansions;
};

/// The trace as it was at one moment.
struct ShownTrace {
  unsigned id = 0;
  SnapshotPtr file;
  std::shared_ptr<const TraceSource> source;
  EditablePipeline pipeline;
  Trace trace;
  std::shared_ptr<ViewCaches> caches = std::make_shared<ViewCaches>();
  /// The passes inside a step, by step. Each has an id of its own, and neither
  /// source nor pipeline.
  std::map<size_t, std::shared_ptr<const ShownTrace>> inner;
  /// So many of its first steps are those of the trace around it, which lets
  /// ops be followed back to the file.
  size_t outerSteps = 0;

  /// It still needs an id and a file.
  static ShownTrace ofUnfolded(Trace trace, size_t outerSteps);
  /// For the steps of this trace.
  std::shared_ptr<const WrittenNames> writtenNames() const;
  /// Gives a trace to each step with inner passes that has none yet.
  void addInnerTraces(TraceIds &ids);
  /// The trace with that id among `inner`, at any depth; or null.
  std::shared_ptr<const ShownTrace> findInner(unsigned wanted) const;
};

} // namespace lens

#endif
