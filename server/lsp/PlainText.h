#ifndef LENS_SERVER_LSP_PLAINTEXT_H
#define LENS_SERVER_LSP_PLAINTEXT_H

#include "lib/Support/LLVM.h"

namespace lens {

/// For an editor that does not render Markdown. It takes out fences, the marks
/// of code, headings and bold text, escapes, and the targets of links.
std::string toPlainText(StringRef markdown);

} // namespace lens

#endif
