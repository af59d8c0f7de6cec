// Tries out the tool and the plugins that the user names, once, at the start.

#ifndef LENS_SERVER_WORKSPACE_EQUIPMENT_H
#define LENS_SERVER_WORKSPACE_EQUIPMENT_H

#include "server/worker/WorkerPool.h"

namespace lens {

struct Equipment {
  /// What works.
  Toolchain toolchain;
  /// A sentence for each that does not.
  std::vector<std::string> problems;
};

/// `opt` is a path, a name on the PATH, or empty. This adds what they bring to
/// the catalog, and so must come before other threads start.
Equipment equip(StringRef opt, ArrayRef<Plugin> plugins, Limits limits);

/// Tells `equip` that dialects or passes are linked into the workers.
void expectLinkedDialects();

} // namespace lens

#endif
