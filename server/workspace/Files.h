#ifndef LENS_SERVER_WORKSPACE_FILES_H
#define LENS_SERVER_WORKSPACE_FILES_H

#include "server/pool/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

constexpr StringLiteral tooLarge = "it is larger than 2 GB";

/// `-` is standard input. The caller closes the result.
Expected<int> openInput(StringRef path);
/// All bytes of that. An error does not name the file.
Expected<std::string> readContents(StringRef path);

std::string nameOfInput(StringRef path);
Error cannotRead(StringRef name, const Twine &cause);
/// Fails if MLIR could not read these contents.
Expected<SnapshotPtr> makeInput(const std::string &name, std::string contents);

/// Reads text or bytecode as it is. `-` is standard input.
Expected<SnapshotPtr> readInput(StringRef path);

/// The same, but turns bytecode into text.
Expected<SnapshotPtr> readInputAsText(StringRef path, WorkerPool &workers);

/// Replaces a file only once all is written. `-` is standard output.
Error writeOutput(StringRef path, StringRef contents);

} // namespace lens

#endif
