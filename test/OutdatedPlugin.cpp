// Stands for a plugin of another MLIR, whose code must not be run.

#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Outdated", "17.0.6", std::abort};
}
