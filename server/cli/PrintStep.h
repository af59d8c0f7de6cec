// The answer to `--print`.

#ifndef LENS_SERVER_CLI_PRINTSTEP_H
#define LENS_SERVER_CLI_PRINTSTEP_H

#include "lib/Trace/StepNumber.h"
#include "server/trace/TraceSource.h"

namespace lens {

/// The IR after a step of a source that has been read, or that of one function.
/// For `last`, the step is the last that has succeeded.
Expected<std::string> printStep(const TraceSource &source, const Text &file,
                                StepNumber number, StringRef function);

/// Says on standard error if a log does not show the IR of that step.
void noteUnknownIR(const TracedStep &step);

} // namespace lens

#endif
