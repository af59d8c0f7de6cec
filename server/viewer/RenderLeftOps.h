#ifndef LENS_SERVER_VIEWER_RENDERLEFTOPS_H
#define LENS_SERVER_VIEWER_RENDERLEFTOPS_H

#include "server/support/Json.h"
#include "server/trace/MissingPasses.h"

namespace lens {

/// As the page's `LeftOp`. `trace --json` prints this too, so no field may ever
/// be taken away.
Json renderLeftOp(const LeftOp &op, const LoweringAdvice &advice,
                  const Trace &trace);

} // namespace lens

#endif
