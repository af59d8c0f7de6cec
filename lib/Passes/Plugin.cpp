// Our passes, for a stock `mlir-opt --load-pass-plugin`.

#include "lib/Passes/Passes.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

extern "C" LLVM_ATTRIBUTE_WEAK mlir::PassPluginLibraryInfo
mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "MLIRLens", LLVM_VERSION_STRING,
          lens::registerLensPasses};
}
