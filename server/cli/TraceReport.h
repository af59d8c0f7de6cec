// A trace for the terminal, and as JSON.

#ifndef LENS_SERVER_CLI_TRACEREPORT_H
#define LENS_SERVER_CLI_TRACEREPORT_H

#include "server/workspace/Tracer.h"

namespace lens {

/// As in `func.func(cse)`.
std::string labelOf(const StepName &step);

/// Prints the row of the step that ended last, and what that pass printed.
/// Before any has ended, prints the heading and the input's row.
void printLatestStep(const Trace &trace, raw_ostream &os);

/// A unified diff, in colour if `os` has colours.
void printDiff(const Diff &diff, raw_ostream &os);

Json traceToJson(const Trace &trace, const Text &file, bool withDiffs);

} // namespace lens

#endif
