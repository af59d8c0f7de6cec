#define MLIR_LENS_INSTALLATION nullptr

#include "include/mlir-lens/Server.h"
#include "lib/Document/Context.h"
#include "mlir/IR/DialectRegistry.h"
#include "server/main/RunCommand.h"
#include "server/pool/LoadToolchain.h"
#include "server/viewer/Assets.h"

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
