// The steps of a trace and their diffs, for the terminal.

#ifndef LENS_SERVER_CLI_STEPTABLE_H
#define LENS_SERVER_CLI_STEPTABLE_H

#include "server/cli/StepFilter.h"

namespace lens {

/// As in `func.func(cse)`. Of a long anchor, only the end is given.
std::string labelOf(const StepName &step);

class StepTable {
public:
  /// The trace must have the names of all its steps.
  StepTable(const Trace &trace, const StepFilter &filter);

  void printInput(const TracedStep &input, raw_ostream &os) const;
  /// Prints the step's row, what its pass printed, its diff and its inner
  /// steps. `afterRow` may add to that. `number` is as in `7.3`.
  void print(const std::string &number, const TracedStep &step, raw_ostream &os,
             function_ref<void()> afterRow = nullptr) const;

private:
  void printRow(ArrayRef<StringRef> cells, raw_ostream &os) const;

  const StepFilter &filter;
  size_t width = 0;
  bool isTimed;
};

/// A unified diff of some of its rows, in colour if `os` has colours.
void printDiff(const Diff &diff, ArrayRef<Row> rows, raw_ostream &os);

} // namespace lens

#endif
