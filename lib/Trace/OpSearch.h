#ifndef LENS_TRACE_OPSEARCH_H
#define LENS_TRACE_OPSEARCH_H

#include "lib/Trace/StepIR.h"

namespace lens {

/// The ops whose own text has `text`, in order. That leaves out the ops in
/// their regions. Unless `function` is empty, only the function of that name
/// counts.
std::vector<OpIndex> findOps(const StepIR &ir, StringRef text,
                             StringRef function);

} // namespace lens

#endif
