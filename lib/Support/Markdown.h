// Puts users' text into Markdown so that it stays text.

#ifndef LENS_SUPPORT_MARKDOWN_H
#define LENS_SUPPORT_MARKDOWN_H

#include "lib/Support/LLVM.h"

namespace lens::markdown {

std::string codeBlock(StringRef code, StringRef language = "mlir");
/// Code within a line.
std::string code(StringRef text);
/// Prose on one line, with no markup.
std::string plain(StringRef text);

/// These join the parts that are not empty. A rule divides sections.
std::string paragraphs(ArrayRef<std::string> parts);
std::string sections(ArrayRef<std::string> parts);

} // namespace lens::markdown

#endif
