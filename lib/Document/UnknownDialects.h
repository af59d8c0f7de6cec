#ifndef LENS_DOCUMENT_UNKNOWNDIALECTS_H
#define LENS_DOCUMENT_UNKNOWNDIALECTS_H

#include "lib/Syntax/Diagnostic.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace lens {

/// If MLIR's `error` in `text` is for want of a dialect or an extension,
/// the text is most likely right, and this turns it into a warning. All that
/// have one cause get the same message.
void excuseUnknownDialect(Diagnostic &error, StringRef text,
                          mlir::MLIRContext &context);

} // namespace lens

#endif
