// Stands in for `mlir-opt`, without the time that a program takes to start.

#ifndef LENS_SERVER_WORKER_RUNOPT_H
#define LENS_SERVER_WORKER_RUNOPT_H

#include "server/pool/Jobs.h"

namespace lens {

Error serve(const OptJob &job, const std::string &input);

} // namespace lens

#endif
