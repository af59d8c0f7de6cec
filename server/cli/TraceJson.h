// A trace as JSON.

#ifndef LENS_SERVER_CLI_TRACEJSON_H
#define LENS_SERVER_CLI_TRACEJSON_H

#include "lib/Trace/SourceMap.h"
#include "server/cli/ExpandReport.h"
#include "server/support/Json.h"
#include "server/trace/TraceSource.h"

namespace lens {

struct TraceJson {
  const TraceSource &source;
  const StepFilter &filter;
  bool withPatterns = false;
  /// More fields, for the whole and for the last step.
  Json ofTrace = Json::object();
  Json ofLastStep = Json::object();
  std::optional<ExpandReport> expanded;

  /// Writes piece by piece, since a model has millions of tries of patterns.
  void print(const SourceMap &sources, raw_ostream &os) const;
};

} // namespace lens

#endif
