#ifndef LENS_SERVER_WORKER_SERVETRACE_H
#define LENS_SERVER_WORKER_SERVETRACE_H

#include "server/pool/Jobs.h"

namespace lens {

Error serve(const TraceJob &job, std::string &payload);

} // namespace lens

#endif
