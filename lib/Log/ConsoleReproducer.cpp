#include "lib/Log/ConsoleReproducer.h"
#include "lib/Log/Banner.h"
#include "lib/Log/LinePrefix.h"
#include "lib/Support/Strings.h"

namespace lens {

/// Whether a file of IR could have this line outside of a module.
static bool looksLikeIR(StringRef line) {
  return line.trim().empty() || StringRef(" \t%\"^{}").contains(line.front()) ||
         line.starts_with("//") || line.starts_with("#-}") ||
         definesAlias(line) || !opNameOnLine(line.rtrim()).empty();
}

std::optional<std::string> isolateReproducer(StringRef text) {
  size_t resource = findFast(text, "mlir_reproducer:");
  if (resource == StringRef::npos || looksLikeBytecode(text))
    return std::nullopt;
  StringRef lead = text.take_front(resource).rsplit("{-#").first;
  StringRef prefix = lead.substr(lead.rfind('\n') + 1);
  size_t end = lead.count('\n');
  text.consume_front("\xEF\xBB\xBF");
  SmallVector<StringRef> lines;
  for (StringRef line : llvm::split(text, '\n'))
    lines.push_back(dropLinePrefix(line, prefix));

  auto startsModule = [&](size_t line) {
    return opNameOnLine(lines[line].rtrim()) == moduleOpName;
  };
  size_t begin = end;
  while (begin > 0 && !startsModule(begin))
    --begin;
  while (end < lines.size() && !lines[end].starts_with("#-}"))
    ++end;
  if (end++ == lines.size() || !startsModule(begin))
    return std::nullopt;
  while (begin > 0 &&
         (lines[begin - 1].trim().empty() || definesAlias(lines[begin - 1])))
    --begin;

  bool hasOutput = !prefix.trim().empty();
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (line.starts_with("// RUN:"))
      return std::nullopt;
    if (index < begin || index >= end)
      hasOutput |= !looksLikeIR(std::exchange(line, ""));
  }
  return hasOutput ? std::optional(llvm::join(lines, "\n")) : std::nullopt;
}

} // namespace lens
