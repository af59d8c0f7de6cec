// How a worker starts another program, which so comes under its limits.

#ifndef LENS_SERVER_WORKER_RUNPROGRAM_H
#define LENS_SERVER_WORKER_RUNPROGRAM_H

#include "server/pool/Jobs.h"

namespace lens {

Error serve(const ProgramJob &job, const std::string &input);

} // namespace lens

#endif
