// What became of single ops, as JSON for all three front ends.

#ifndef LENS_SERVER_VIEWER_RENDEROPS_H
#define LENS_SERVER_VIEWER_RENDEROPS_H

#include "server/workspace/Biography.h"
#include "server/workspace/Inquiry.h"

namespace lens {

Json renderOp(const SourceMap &sources, OpAt op);
Json renderBiography(const SourceMap &sources, const Biography &life);
Json renderFinding(const Finding &finding);

} // namespace lens

#endif
