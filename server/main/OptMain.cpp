// mlir-lens-opt: `mlir-opt` with the dialects and passes of the workers.

#include "lib/Document/Context.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  lens::registerEverything(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv,
                        "Runs passes on MLIR, as mlir-opt does.\n\n"
                        "Example:\n  mlir-lens-opt examples/matmul.mlir "
                        "--convert-linalg-to-loops\n",
                        registry));
}
