// Runs jobs that may crash or hang.

#ifndef LENS_TEST_DIFFERENTIAL_ISOLATION_H
#define LENS_TEST_DIFFERENTIAL_ISOLATION_H

#include "lib/Support/LLVM.h"

namespace lens::differential {

/// Calls `job` with each number below `count` in a child process, and
/// `onAnswer` with each outcome in this one, in order. A job that dies has no
/// answer, and a new child takes on the rest. An answer must be a single line.
/// The caller must have only one thread.
void runIsolated(size_t count, function_ref<std::string(size_t)> job,
                 function_ref<void(size_t, std::optional<StringRef>)> onAnswer);

} // namespace lens::differential

#endif
