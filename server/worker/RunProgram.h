// Runs another program from a worker, so that the worker's limits apply to it.

#ifndef LENS_SERVER_WORKER_RUNPROGRAM_H
#define LENS_SERVER_WORKER_RUNPROGRAM_H

#include "server/pool/Jobs.h"

namespace lens {

Error serve(const ProgramJob &job, const std::string &input);

} // namespace lens

#endif
