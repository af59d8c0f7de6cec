// Where a pass has crashed, and why a conversion has given up.

#ifndef LENS_SERVER_CLI_FAILUREREPORT_H
#define LENS_SERVER_CLI_FAILUREREPORT_H

#include "lib/Trace/SourceMap.h"
#include "server/support/Json.h"

namespace lens {

/// What the pass was working on, and the stack. Prints nothing if neither is
/// known.
void printCrash(const Crash &crash, raw_ostream &os);

// These take the provenance of the trace's failed step, with its illegal op and
// the patterns that declined.

/// The op, the patterns tried on it, and the IR around it at the failure.
void printIllegalOp(const SourceMap &sources, const Provenance &failed,
                    raw_ostream &os);
Json illegalOpToJson(const SourceMap &sources, const Provenance &failed);

} // namespace lens

#endif
