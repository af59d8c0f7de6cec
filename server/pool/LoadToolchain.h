// Checks that the user's tool and plugins work, once, at start-up.

#ifndef LENS_SERVER_POOL_LOADTOOLCHAIN_H
#define LENS_SERVER_POOL_LOADTOOLCHAIN_H

#include "server/pool/WorkerPool.h"

namespace lens {

struct LoadedToolchain {
  /// What works.
  Toolchain toolchain;
  /// A message for each tool or plugin that does not.
  std::vector<std::string> problems;
};

/// `opt` is a path, a name on the PATH, or empty. This adds what they bring to
/// the catalog, and so must come before other threads start.
LoadedToolchain loadToolchain(StringRef opt, ArrayRef<Plugin> plugins,
                              Limits limits);

/// The path of an installed `mlir-opt`, of our version if there is one; or
/// empty.
std::string findStockTool();

/// Tells `loadToolchain` that dialects or passes are linked into the workers.
void expectLinkedDialects();
bool hasLinkedDialects();

} // namespace lens

#endif
