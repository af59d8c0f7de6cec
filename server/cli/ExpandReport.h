// The answer to `--expand`, for the terminal and as JSON.

#ifndef LENS_SERVER_CLI_EXPANDREPORT_H
#define LENS_SERVER_CLI_EXPANDREPORT_H

#include "server/cli/StepFilter.h"
#include "server/trace/ExpandedStep.h"

namespace lens {

class ExpandReport {
public:
  /// `number` may be that of an inner step. The step must have no inner passes.
  static Expected<ExpandReport> read(const TraceSource &source,
                                     const SourceMap &sources,
                                     const StepNumber &number,
                                     const StepFilter &filter);

  size_t step() const { return expanded.step; }
  /// Lists the steps inside the chosen one, or else those from it on. A long
  /// list is grouped.
  void print(raw_ostream &os) const;
  /// Writes the further fields of the expanded step, each after a comma.
  void printJson(raw_ostream &os) const;

private:
  ExpandReport(ExpandedStep expanded, Id chosen, const StepFilter &filter)
      : expanded(std::move(expanded)), chosen(chosen), filter(filter) {}

  using OnStep = function_ref<void(Id, const TracedStep *loaded)>;

  bool passesFilter(Id inner) const;
  std::vector<Id> stepsInside(Id parent) const;
  /// Loads the IR of the steps if diffs were asked for, and if that works.
  void forEach(ArrayRef<Id> steps, OnStep onStep) const;
  void printSteps(ArrayRef<Id> steps, raw_ostream &os) const;
  void printInside(Id parent, raw_ostream &os) const;
  void printGroups(ArrayRef<Id> steps, raw_ostream &os) const;
  void printStepsAsJson(Id parent, unsigned indent, raw_ostream &os) const;

  ExpandedStep expanded;
  Id chosen;
  const StepFilter &filter;
};

} // namespace lens

#endif
