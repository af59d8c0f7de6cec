#ifndef LENS_TRACE_OPSEARCH_H
#define LENS_TRACE_OPSEARCH_H

#include "lib/Trace/StepIR.h"

namespace lens {

/// The ops whose own text has `text`, or whose full name it is, in order. An
/// op's text leaves out the ops in its regions. Unless `function` is empty,
/// only the function of that name counts.
std::vector<OpIndex> findOps(const StepIR &ir, StringRef text,
                             StringRef function);

} // namespace lens

#endif
