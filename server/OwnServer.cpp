#define MLIR_LENS_INSTALLATION nullptr

#include "include/mlir-lens/Server.h"
#include "lib/Document/Context.h"
#include "mlir/IR/DialectRegistry.h"
#include "server/cli/Commands.h"
#include "server/viewer/Assets.h"
#include "server/workspace/Equipment.h"

namespace lens {

int runMain(int argc, char **argv, const mlir::DialectRegistry &dialects,
            const char *installation) {
  dialects.appendTo(addedDialects());
  expectLinkedDialects();
  if (installation)
    findAssetsUnder(installation);
  return runCommand(Arguments(argv, argc));
}

} // namespace lens
