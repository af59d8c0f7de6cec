#ifndef LENS_SERVER_POOL_TOOLCHAIN_H
#define LENS_SERVER_POOL_TOOLCHAIN_H

#include "lib/Tool/OptTool.h"

namespace lens {

struct Plugin {
  enum class Kind : uint8_t { Dialect, Pass };

  Kind kind = Kind::Dialect;
  std::string path;

  /// Without dashes, as `mlir-opt` has it.
  static StringRef flagFor(Kind kind) {
    return kind == Kind::Dialect ? "load-dialect-plugin" : "load-pass-plugin";
  }
};

/// What the user has added to stock MLIR. No file has a say in this.
struct Toolchain {
  /// Checks, traces and applies pipelines in the workers' place.
  std::optional<OptTool> opt;
  /// Each worker loads these.
  std::vector<Plugin> plugins;
};

} // namespace lens

#endif
