// If a log starts with dumps of single ops, the rest of the module is first
// seen in the result of a pass, which may or may not have made it.

#ifndef LENS_LOG_FIRSTMODULE_H
#define LENS_LOG_FIRSTMODULE_H

#include "lib/Log/AnchorOps.h"

namespace lens {

/// `dumped` is a module of the ops that were dumped before the pass. The pass
/// has made one of the other members of `result` if those ops refer to it now,
/// and did not before. Returns whether that accounts for all that `dumped`
/// lacks.
bool isRestOfModuleNew(StringRef dumped, StringRef result);

} // namespace lens

#endif
