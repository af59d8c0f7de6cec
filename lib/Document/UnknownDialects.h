#ifndef LENS_DOCUMENT_UNKNOWNDIALECTS_H
#define LENS_DOCUMENT_UNKNOWNDIALECTS_H

#include "lib/Syntax/Diagnostic.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace lens {

/// If MLIR's `error` in `text` is caused by a missing dialect or extension,
/// the text is most likely right, and this turns it into a warning. Errors with
/// the same cause get the same message.
void downgradeUnknownDialect(Diagnostic &error, StringRef text,
                             mlir::MLIRContext &context);

} // namespace lens

#endif
