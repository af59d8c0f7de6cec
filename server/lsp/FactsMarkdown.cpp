#include "server/lsp/FactsMarkdown.h"
#include "lib/Support/Markdown.h"

namespace lens {

using markdown::codeBlock;
using markdown::plain;

static std::string summary(const Bound &bound, const std::string &name) {
  return bound.summary(name, "`");
}

std::string FactsMarkdown::value(const ValueFacts &value,
                                 const UseFacts *use) const {
  std::vector<std::string> parts = {codeBlock(value.name + " : " + value.type)};
  if (!value.lanes.empty())
    parts.push_back(plain(value.lanes));
  if (use)
    parts.push_back("Here: " + summary(use->bound, value.name));
  if (value.bound)
    parts.push_back((use ? "Anywhere: " : "Range: ") +
                    summary(*value.bound, value.name));
  if (std::string reasons =
          value.bound ? because(use ? use->bound : *value.bound, "") : "";
      !reasons.empty())
    parts.push_back("Because:" + reasons);
  if (!value.sizes.empty())
    parts.emplace_back("Sizes:");
  for (auto [dim, size] : llvm::enumerate(value.sizes)) {
    std::string name = "dim " + std::to_string(dim);
    parts.back() += "\n- " + name + ": " + summary(size.bound, name) +
                    because(size.bound, "  ");
  }
  return llvm::join(parts, "\n\n");
}

std::string FactsMarkdown::access(const AccessFacts &access) const {
  std::string words =
      formatv("This {0} is **{1}**", plain(access.op), nameOf(access.verdict));
  if (access.verdict == AccessVerdict::NotKnown)
    words = formatv("Whether this {0} stays in range is **{1}**",
                    plain(access.op), nameOf(access.verdict));
  words += access.explanation.empty() ? "." : ": " + access.explanation + ".";
  if (!access.causes.empty())
    words += "\n\nBecause of " + links(access.causes) + ".";
  return words;
}

std::string FactsMarkdown::because(const Bound &bound,
                                   StringRef indentation) const {
  std::string items;
  auto add = [&](const Twine &item) {
    items += ("\n" + indentation + "- " + item).str();
  };
  if (bound.isConstant() && !bound.maxCauses.empty()) {
    add("it is set by " + links(bound.maxCauses));
    return items;
  }
  if (!bound.minCauses.empty())
    add(formatv("{0} is from {1}", *bound.min, links(bound.minCauses)));
  if (!bound.maxCauses.empty())
    add(formatv("{0} is from {1}", *bound.max, links(bound.maxCauses)));
  if (bound.gap)
    add(plain(bound.gap->text) + " (" + link("", bound.gap->offset) + ")");
  return items;
}

std::string FactsMarkdown::links(ArrayRef<Cause> causes) const {
  return llvm::join(llvm::map_to_vector(
                        causes,
                        [&](const Cause &cause) {
                          return link(plain(cause.text) + " on ", cause.offset);
                        }),
                    ", through ");
}

std::string FactsMarkdown::link(const std::string &what, Offset offset) const {
  std::string target;
  for (char c : uri)
    target += StringRef("() <>\\\n").contains(c)
                  ? "%" + llvm::toHex(StringRef(&c, 1))
                  : std::string(1, c);
  return formatv("[{0}line {1}]({2}#L{1})", what, text.lineOf(offset) + 1,
                 target);
}

} // namespace lens
