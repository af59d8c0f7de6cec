// Why a conversion has given up.

#ifndef LENS_SERVER_CLI_FAILUREREPORT_H
#define LENS_SERVER_CLI_FAILUREREPORT_H

#include "lib/Trace/SourceMap.h"
#include "server/support/Json.h"

namespace lens {

// These take the provenance of the trace's failed step, with its illegal op and
// the patterns that declined.

/// The op, the patterns tried on it, and the IR around it at the failure.
void printIllegalOp(const SourceMap &sources, const Provenance &failed,
                    raw_ostream &os);
Json illegalOpToJson(const SourceMap &sources, const Provenance &failed);

} // namespace lens

#endif
