#include "server/lsp/Hover.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/Lexer.h"

namespace lens {

constexpr size_t maxValuesShown = 8;

/// The fence is longer than any that `code` could close it with.
static std::string codeBlock(const std::string &code) {
  std::string fence = "```";
  while (StringRef(code).contains(fence))
    fence += '`';
  return fence + "mlir\n" + code + "\n" + fence;
}

static std::string renderValue(const ValueFacts &value) {
  std::string markdown = codeBlock(value.name + " : " + value.type);
  if (value.bound) {
    markdown += "\n\nRange: ";
    markdown += value.bound->hasRange() ? "`" + value.bound->interval() + "`"
                                        : "not known";
    if (value.bound->equals)
      markdown += "\n\nEquals `" + *value.bound->equals + "`";
  }
  if (!value.sizes.empty())
    markdown += "\n\nSizes:";
  for (auto [dim, size] : llvm::enumerate(value.sizes)) {
    markdown += formatv("\n- dim {0}: `{1}`", dim, size.interval());
    if (size.equals)
      markdown += ", equals `" + *size.equals + "`";
  }
  return markdown;
}

std::string renderHover(const Listing &listing, Id name,
                        ArrayRef<ValueFacts> values) {
  const Name &occurrence = listing.names[name];
  const Text &text = listing.text;
  if (values.empty()) {
    unsigned line =
        text.lineOf(listing.names[occurrence.definition].range.begin);
    return formatv("{0}\n\nDefined on line {1}.",
                   codeBlock(abbreviate(text[text.line(line)].trim(), 400)),
                   line + 1);
  }

  // A use of `%pair` means `%pair#0`.
  if (occurrence.isUse() && values.size() > 1) {
    StringRef next =
        text[Lexer(text, {occurrence.range.end, text.size()}).next().range];
    size_t result = 0;
    if (!next.consume_front("#") || next.getAsInteger(10, result))
      result = 0;
    values = values.slice(std::min(result, values.size() - 1), 1);
  }
  std::string markdown = llvm::join(
      llvm::map_to_vector(values.take_front(maxValuesShown), renderValue),
      "\n\n---\n\n");
  if (values.size() > maxValuesShown)
    markdown += "\n\nAnd " +
                countOf(values.size() - maxValuesShown, "more result") + ".";
  return markdown;
}

} // namespace lens
