#ifndef LENS_SERVER_WORKER_RUNFILECHECK_H
#define LENS_SERVER_WORKER_RUNFILECHECK_H

#include "server/pool/Jobs.h"

namespace lens {

/// A worker does this, since a file's regexes may take any time.
Error serve(const FileCheckJob &job, const std::string &checks);

} // namespace lens

#endif
