// Names the steps of a tool's run, from its dumps and the pipeline it was
// given.

#ifndef LENS_SERVER_TRACE_TOOLSTEPS_H
#define LENS_SERVER_TRACE_TOOLSTEPS_H

#include "lib/Diff/Align.h"
#include "lib/Log/DumpLog.h"
#include "lib/Pipeline/Pipeline.h"

namespace lens {

/// Equal for the same step in each chunk.
Key keyOf(const StepName &name);

/// Adds the steps of one more chunk. A pass leaves no dump in a chunk that has
/// no op for it.
std::vector<StepName> mergeSteps(ArrayRef<StepName> known,
                                 ArrayRef<LoggedStep> more);

/// Gives each step the call that made it, and adds a step for each call that
/// found no op to run on, or that the failure of the run cut off.
std::vector<StepName> matchCalls(std::vector<StepName> names,
                                 ArrayRef<PassCall> calls, bool hasFailed);

} // namespace lens

#endif
