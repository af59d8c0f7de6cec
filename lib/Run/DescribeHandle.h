#ifndef LENS_RUN_DESCRIBEHANDLE_H
#define LENS_RUN_DESCRIBEHANDLE_H

#include "lib/Run/Tracker.h"
#include "lib/Trace/Expansion.h"

namespace lens {

/// Leaves it to the caller to say which step it belongs to.
HandleState describeHandle(const Handle &handle, bool isResult,
                           const Tracker &tracker);

} // namespace lens

#endif
