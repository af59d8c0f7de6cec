#include "lib/Log/ConsoleReproducer.h"
#include "lib/Log/Banner.h"
#include "lib/Support/Strings.h"

namespace lens {

static bool isBlankOrAlias(StringRef line) {
  return line.trim().empty() ||
         (StringRef("#!").contains(line.front()) && line.contains(" = "));
}

std::optional<std::string> isolateReproducer(StringRef text) {
  size_t resource = findFast(text, "mlir_reproducer");
  if (resource == StringRef::npos || looksLikeBytecode(text))
    return std::nullopt;
  text.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> lines(llvm::split(text, '\n'));
  size_t begin = text.take_front(resource).count('\n');
  size_t end = begin;
  while (end < lines.size() && !lines[end].starts_with("#-}"))
    ++end;
  while (begin > 0 && opNameOnLine(lines[begin].rtrim()) != moduleOpName)
    --begin;
  if (end++ == lines.size() ||
      opNameOnLine(lines[begin].rtrim()) != moduleOpName)
    return std::nullopt;
  while (begin > 0 && isBlankOrAlias(lines[begin - 1]))
    --begin;

  // A file of IR may have comments and other ops there, too.
  bool hasOutput = false;
  for (auto [index, line] : llvm::enumerate(lines)) {
    if ((begin <= index && index < end) || line.trim().empty())
      continue;
    if (line.starts_with("// RUN:") ||
        (line.rtrim().ends_with('{') && !opNameOnLine(line).empty()))
      return std::nullopt;
    hasOutput |= !line.ltrim().starts_with("//");
    line = "";
  }
  return hasOutput ? std::optional(llvm::join(lines, "\n")) : std::nullopt;
}

} // namespace lens
