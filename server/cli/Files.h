#ifndef LENS_SERVER_CLI_FILES_H
#define LENS_SERVER_CLI_FILES_H

#include "server/worker/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Reads text or bytecode as it is. `-` is standard input.
Expected<SnapshotPtr> readInput(StringRef path);

/// The same, but turns bytecode into text.
Expected<SnapshotPtr> readInputAsText(StringRef path, WorkerPool &workers);

/// Replaces a file only once all is written. `-` is standard output.
Error writeOutput(StringRef path, StringRef contents);

} // namespace lens

#endif
