#include "lib/Support/Markdown.h"

namespace lens::markdown {

/// More backticks than `text` has in a row, so that it cannot close them.
static std::string fenceFor(StringRef text, size_t atLeast) {
  std::string fence(atLeast, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string codeBlock(StringRef code, StringRef language) {
  return formatv("{0}{1}\n{2}\n{0}", fenceFor(code, 3), language, code);
}

std::string code(StringRef text) {
  return formatv(text.contains('`') ? "{0} {1} {0}" : "{0}{1}{0}",
                 fenceFor(text, 1), text);
}

std::string plain(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (StringRef("\\`*[]<>&!").contains(c))
      escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

static std::string joinPresent(ArrayRef<std::string> parts,
                               StringRef separator) {
  std::string joined;
  for (const std::string &part : parts)
    if (!part.empty())
      joined.append(joined.empty() ? "" : separator).append(part);
  return joined;
}

std::string paragraphs(ArrayRef<std::string> parts) {
  return joinPresent(parts, "\n\n");
}

std::string sections(ArrayRef<std::string> parts) {
  return joinPresent(parts, "\n\n---\n\n");
}

} // namespace lens::markdown
