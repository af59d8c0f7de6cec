// For a project that builds MLIR Lens with its own dialects and passes.

#ifndef MLIR_LENS_SERVER_H
#define MLIR_LENS_SERVER_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace lens {

/// All of `mlir-lens`, with `dialects` beside the stock ones, and with every
/// pass that has been registered. Gives the exit status.
///
/// The program starts itself again for each worker, so `main` must do the same
/// each time, and pass its arguments on as they are. The viewer's files are
/// read from `installation`, which the CMake package sets.
int runMain(int argc, char **argv, const mlir::DialectRegistry &dialects,
            const char *installation = MLIR_LENS_INSTALLATION);

} // namespace lens

#endif
