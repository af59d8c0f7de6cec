#ifndef LENS_SERVER_WORKER_WORKERMAIN_H
#define LENS_SERVER_WORKER_WORKERMAIN_H

#include "lib/Support/LLVM.h"

namespace lens {

/// Serves jobs until the front process is gone. All dialect and pass code runs
/// below this function.
int runWorker(ArrayRef<const char *> arguments);

} // namespace lens

#endif
