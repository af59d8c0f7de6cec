#ifndef LENS_DOCUMENT_CONTEXT_H
#define LENS_DOCUMENT_CONTEXT_H

#include "lib/Support/LLVM.h"

namespace mlir {
class DialectRegistry;
class MLIRContext;
} // namespace mlir

namespace lens {

/// Registers every dialect in `registry`, and every pass globally.
void registerEverything(mlir::DialectRegistry &registry);

/// Further dialects for all contexts. Fill it before the first context is made.
mlir::DialectRegistry &addedDialects();

/// Those of both, which every context can load.
mlir::DialectRegistry &allDialects();

/// A single-threaded context that can load every dialect, and accepts generic
/// ops of others.
std::unique_ptr<mlir::MLIRContext> createContext();

/// A context in which `text` parses as it would in a new one. Loading dialects
/// takes longer than parsing a function, so it is mostly a shared one. It has
/// our models of bounds, so no pass may run in it.
std::shared_ptr<mlir::MLIRContext> contextFor(StringRef text);

} // namespace lens

#endif
