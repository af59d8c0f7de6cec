// A log may hold several compilations, or several chunks of one file. Nothing
// marks where one ends, so that is told from the passes and the IR.

#ifndef LENS_LOG_COMPILATIONS_H
#define LENS_LOG_COMPILATIONS_H

#include "lib/Log/Dumps.h"

namespace lens {

/// Gives at least one. In doubt it splits, since that only makes one step's
/// result or input unknown.
std::vector<std::vector<Dump>> splitCompilations(const ReadBytes &log,
                                                 std::vector<Dump> dumps);

/// The first few of its public functions, as in "gemm, relu".
std::string nameOfCompilation(StringRef ir);

} // namespace lens

#endif
