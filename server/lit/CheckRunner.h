// Runs the FileCheck commands of a test, on only the blocks that have changed.

#ifndef LENS_SERVER_LIT_CHECKRUNNER_H
#define LENS_SERVER_LIT_CHECKRUNNER_H

#include "server/lit/UsedResults.h"
#include "server/pool/WorkerPool.h"

namespace lens {

/// For one thread at a time.
struct CheckRunner {
  /// Gives the whole file as one block.
  Expected<CheckedBlock> run(const FileCheckCommand &command,
                             const Text &checks, const Text &input,
                             const std::stop_token &stop);

  WorkerPool &workers;
  UsedResults<uint64_t, CheckedBlock> blocks;
};

} // namespace lens

#endif
