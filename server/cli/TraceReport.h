// A trace for the terminal, and as JSON.

#ifndef LENS_SERVER_CLI_TRACEREPORT_H
#define LENS_SERVER_CLI_TRACEREPORT_H

#include "server/Json.h"
#include "server/workspace/SourceMap.h"

namespace lens {

/// As in `func.func(cse)`.
std::string labelOf(const StepName &step);

/// Prints the row of the step that ended last, and what that pass printed.
/// Before any has ended, prints the heading and the input's row.
void printLatestStep(const Trace &trace, raw_ostream &os);

/// A unified diff, in colour if `os` has colours.
void printDiff(const Diff &diff, raw_ostream &os);

struct TraceJson {
  bool withDiffs = false;
  bool withPatterns = false;
  /// More fields, for the whole and for the last step.
  Json ofTrace = Json::object();
  Json ofLastStep = Json::object();

  /// Writes piece by piece, since a model has millions of tries of patterns.
  void print(const SourceMap &sources, raw_ostream &os) const;
};

} // namespace lens

#endif
