#ifndef LENS_TRACE_UNMATCHEDANCHOR_H
#define LENS_TRACE_UNMATCHEDANCHOR_H

#include "lib/Trace/Trace.h"

namespace lens {

/// The step's diagnostics, and a warning if its anchor matched no op. That is
/// read from the step's whole IR, so it holds however the step was run.
std::vector<Diagnostic> diagnosticsToShow(const TracedStep &step);

} // namespace lens

#endif
