#ifndef LENS_SERVER_WORKER_WORKERMAIN_H
#define LENS_SERVER_WORKER_WORKERMAIN_H

namespace lens {

/// Serves jobs until the front process is gone. All dialect and pass code runs
/// below this function.
int runWorker();

} // namespace lens

#endif
