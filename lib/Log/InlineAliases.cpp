#include "lib/Log/InlineAliases.h"
#include "llvm/ADT/StringMap.h"

namespace lens {

/// Aliases that name one another can double a text with each line.
constexpr size_t maxInlinedBytes = 2000;

using Meanings = llvm::StringMap<std::string>;

static bool isInAlias(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

static size_t lengthOfString(StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

static void appendInlined(StringRef line, const Meanings &meanings,
                          std::string &result) {
  if (!line.contains('#') && !line.contains('!')) {
    result += line;
    return;
  }
  while (!line.empty()) {
    StringRef plain = line.take_until(
        [](char c) { return c == '#' || c == '!' || c == '"'; });
    result += plain;
    line = line.drop_front(plain.size());
    StringRef token =
        line.take_front(line.starts_with('"')
                            ? lengthOfString(line)
                            : line.substr(1).take_while(isInAlias).size() + 1);
    auto found = meanings.find(token);
    result += found == meanings.end() ? token : StringRef(found->second);
    line = line.drop_front(token.size());
  }
}

static bool isDefinition(StringRef line) {
  return line.starts_with('#') ? line != "#-}" : line.starts_with('!');
}

std::string inlineAliases(std::string ir) {
  Meanings meanings;
  // An alias uses only aliases above it, even if it is defined after the ops.
  for (StringRef line : llvm::split(ir, '\n')) {
    if (!isDefinition(line))
      continue;
    auto [name, text] = line.split(" = ");
    if (text.consume_front("loc("))
      text.consume_back(")");
    std::string meaning;
    appendInlined(text, meanings, meaning);
    if (meaning.size() <= maxInlinedBytes)
      meanings[name] = std::move(meaning);
  }
  if (meanings.empty())
    return ir;

  std::string result;
  result.reserve(ir.size());
  for (StringRef line : llvm::split(StringRef(ir).rtrim('\n'), '\n')) {
    if (isDefinition(line) && meanings.contains(line.split(" = ").first))
      continue;
    appendInlined(line, meanings, result);
    result += '\n';
  }
  return result;
}

} // namespace lens
