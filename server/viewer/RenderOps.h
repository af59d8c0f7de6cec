// What became of single ops, as JSON for all three front ends.

#ifndef LENS_SERVER_VIEWER_RENDEROPS_H
#define LENS_SERVER_VIEWER_RENDEROPS_H

#include "lib/Trace/CopyExplanation.h"
#include "lib/Trace/OpHistory.h"
#include "server/support/Json.h"
#include "server/trace/WhyNotRewritten.h"

namespace lens {

Json renderOp(const SourceMap &sources, OpAt op);
Json renderHistory(const SourceMap &sources, const OpHistory &history);
Json renderExplanation(const StepExplanation &explanation);
Json renderCopy(const SourceMap &sources, const CopyExplanation &explanation);

} // namespace lens

#endif
