// Inner steps from a replay as JSON, for the page and the command line.

#ifndef LENS_SERVER_VIEWER_RENDERINNERSTEPS_H
#define LENS_SERVER_VIEWER_RENDERINNERSTEPS_H

#include "server/support/Json.h"
#include "server/trace/ExpandedStep.h"

namespace lens {

/// Without the steps inside it.
Json renderInnerStep(const ExpandedStep &expanded, Id inner);
Json renderGroup(const ExpandedStep &expanded, const StepGroup &group);

} // namespace lens

#endif
