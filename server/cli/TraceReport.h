// A trace for the terminal, and as JSON.

#ifndef LENS_SERVER_CLI_TRACEREPORT_H
#define LENS_SERVER_CLI_TRACEREPORT_H

#include "lib/Trace/SourceMap.h"
#include "server/support/Json.h"
#include "server/trace/TraceSource.h"

namespace lens {

/// As in `func.func(cse)`.
std::string labelOf(const StepName &step);

class StepTable {
public:
  /// The trace must have the names of all its steps.
  explicit StepTable(const Trace &trace);

  /// Prints the step's row, and what its pass printed. Step 0 gets the heading.
  void print(size_t number, const TracedStep &step, raw_ostream &os) const;

private:
  size_t width;
  bool isTimed;
};

/// A unified diff, in colour if `os` has colours.
void printDiff(const Diff &diff, raw_ostream &os);

struct TraceJson {
  const TraceSource &source;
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
