// Finds the dumps of passes that another pass has run.

#ifndef LENS_LOG_NESTING_H
#define LENS_LOG_NESTING_H

#include "lib/Log/Dumps.h"

namespace lens {

/// Moves such dumps into the `inner` of the outermost pass around them: of its
/// result, or with `hasOnlyInputs` of its input. Where a pass has both dumps,
/// they enclose its inner ones. Otherwise a table of known passes decides.
void nestDumps(const ReadBytes &log, std::vector<Dump> &dumps,
               bool hasOnlyInputs);

} // namespace lens

#endif
