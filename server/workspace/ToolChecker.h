#ifndef LENS_SERVER_WORKSPACE_TOOLCHECKER_H
#define LENS_SERVER_WORKSPACE_TOOLCHECKER_H

#include "server/pool/ToolSession.h"

namespace lens {

/// A `Checker` that asks the user's tool, about each chunk that it has not just
/// seen.
class ToolChecker {
public:
  Expected<std::vector<Diagnostic>> check(const ToolSession &session,
                                          const Text &file);

private:
  /// By the hash of a chunk, with places in that.
  std::unordered_map<uint64_t, std::vector<Diagnostic>> results;
};

} // namespace lens

#endif
