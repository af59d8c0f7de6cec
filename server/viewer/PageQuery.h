// The requests of the page. Their types are in web-ui/src/protocol.ts.

#ifndef LENS_SERVER_VIEWER_PAGEQUERY_H
#define LENS_SERVER_VIEWER_PAGEQUERY_H

#include "lib/Trace/SourceMap.h"
#include "server/viewer/Editor.h"
#include "server/viewer/ShownTrace.h"

namespace lens {

/// A request about a trace. Reading its parameters may throw `Json::exception`.
struct PageQuery {
  WorkerPool &workers;
  const Editor &editor;
  const ShownTrace &shown;
  const Json &params;
  std::stop_token stop;
  TraceIds &traceIds;
  const Trace &trace = shown.trace;
  ViewCaches &caches = *shown.caches;
  /// Gives ops as the diff shows them.
  SourceMap sources = mapSources();

  /// The parameter `step`, which must have a result.
  Expected<size_t> step() const;
  /// For a `DiffRef`. A step that failed is compared as the pass left it.
  Expected<std::shared_ptr<const ShownDiff>> shownDiff() const;
  /// The op on the line of a `LineRef`.
  Expected<OpAt> op(const Json &lineRef) const;
  /// The parameter `op`. Nothing if it is null, or is from an earlier trace.
  std::optional<OpAt> selectedOp() const;
  /// The parameter `side`.
  DiffSide side() const;
  /// Null if the parameter `asPrinted` is set.
  std::shared_ptr<const WrittenNames> writtenNames() const;
  /// For a step that has succeeded.
  std::shared_ptr<const ShownListing> listingOf(size_t step) const;
  std::shared_ptr<StepDocument> documentOf(size_t step) const;
  std::shared_ptr<const FrontEndMap> frontEndMap(size_t step) const;

private:
  SourceMap mapSources() const;
};

/// The result of a step that has succeeded. Without `names`, it is as printed.
ShownListing showStep(const SourceMap &sources, size_t step,
                      const WrittenNames *names);

using PageHandler = Expected<Json>(const PageQuery &);
using StepHandler = Expected<Json>(const PageQuery &, size_t step);
using DiffHandler = Expected<Json>(const PageQuery &, const ShownDiff &);

// In DiffRequests.cpp.
DiffHandler onDiff;
DiffHandler onRows;
DiffHandler onLocate;
DiffHandler onLine;

// In SearchRequests.cpp.
DiffHandler onSearch;
PageHandler onSearchSteps;

// In SourceRequests.cpp.
DiffHandler onSource;
DiffHandler onSourceText;
DiffHandler onOpenSource;

// In StepRequests.cpp.
StepHandler onFunctions;
PageHandler onStatistics;
PageHandler onReproducer;

// In ExpandRequests.cpp.
PageHandler onExpand;
PageHandler onInnerSteps;
/// The trace of a window that `onExpand` has given that id; or null.
Expected<std::shared_ptr<const ShownTrace>>
findWindow(const ShownTrace &shown, unsigned id, const std::stop_token &stop);

// In OpRequests.cpp.
PageHandler onFollow;
PageHandler onOpOfSource;
PageHandler onCopies;

// In PatternRequests.cpp.
PageHandler onPatterns;

// In ValueRequests.cpp.
DiffHandler onValue;
DiffHandler onAlias;

// In GraphRequests.cpp.
DiffHandler onGraph;
StepHandler onTypes;

// In LoweringRequests.cpp.
PageHandler onLeft;
PageHandler onFinish;
PageHandler onCancelFinish;

// In PipelineRequests.cpp. The last two need no trace.
StepHandler onOffers;
PageHandler onCommand;
Json completeInPipeline(const Json &params);
Expected<Json> checkPipeline(WorkerPool &workers, const Json &params,
                             const std::stop_token &stop);

} // namespace lens

#endif
