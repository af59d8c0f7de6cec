// The requests of the page. Their types are in web-ui/src/protocol.ts.

#ifndef LENS_SERVER_VIEWER_PAGEQUERY_H
#define LENS_SERVER_VIEWER_PAGEQUERY_H

#include "lib/Trace/SourceMap.h"
#include "server/viewer/ShownTrace.h"

namespace lens {

/// A request about a trace. Reading its parameters may throw `Json::exception`.
struct PageQuery {
  WorkerPool &workers;
  const ShownTrace &exhibit;
  const Json &params;
  std::stop_token stop;
  const Trace &trace = exhibit.trace;
  ViewCaches &notes = *exhibit.notes;
  SourceMap sources{trace, exhibit.file->text()};

  /// The parameter `step`, which must have a result.
  Expected<size_t> step() const;
  /// Of `base`, `step` and `function`. A step that failed is compared as the
  /// pass left it.
  Expected<std::shared_ptr<const ComparedSteps>> compared() const;
  /// The op on the line of a `LineRef`.
  Expected<OpAt> op(const Json &place) const;
  std::shared_ptr<StepDocument> documentOf(size_t step) const;
};

/// With the IR of the steps that a request is about.
ShownTrace withStepsFor(ShownTrace exhibit, StringRef method,
                        const Json &params);

using PageAnswer = Expected<Json>(const PageQuery &);

// In DiffRequests.cpp.
PageAnswer onDiff;
PageAnswer onRows;
PageAnswer onLocate;
PageAnswer onSearch;
PageAnswer onLine;

// In StepRequests.cpp.
PageAnswer onFunctions;
PageAnswer onCensus;
PageAnswer onReproducer;

// In OpRequests.cpp.
PageAnswer onFollow;
PageAnswer onPatterns;
PageAnswer onOpOfSource;

// In ValueRequests.cpp.
PageAnswer onValue;

// In GraphRequests.cpp.
PageAnswer onGraph;
PageAnswer onTypes;

// In PipelineRequests.cpp. The last two need no trace.
PageAnswer onOffers;
PageAnswer onCommand;
Json completeInPipeline(const Json &params);
Expected<Json> checkPipeline(WorkerPool &workers, const Json &params,
                             const std::stop_token &stop);

} // namespace lens

#endif
