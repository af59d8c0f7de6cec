// Runs FileCheck on only those blocks between two labels that have changed.
// FileCheck itself first finds the labels, and then matches each block apart.
// Only variables lead from one to the next.

#ifndef LENS_SERVER_WORKER_CHECKBLOCKS_H
#define LENS_SERVER_WORKER_CHECKBLOCKS_H

#include "server/pool/Jobs.h"

namespace lens {

Error serve(const FileCheckJob &job, const std::string &checks);

} // namespace lens

#endif
