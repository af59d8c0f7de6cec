#include "lib/Catalog/Documentation.h"
#include "lib/Support/Markdown.h"
#include "lib/Support/Strings.h"

namespace lens {

/// Some constraints list every type that they allow.
constexpr size_t maxConstraintBytes = 120;

std::string documentationOf(const Topic &topic) {
  return markdown::paragraphs({topic.summary.str(), topic.description.str()});
}

static std::string listParts(const OpTopic &op) {
  std::vector<std::string> items;
  auto add = [&](StringRef role, ArrayRef<OpPart> parts) {
    for (const OpPart &part : parts) {
      std::string &item = items.emplace_back("- " + role.str());
      if (!part.name.empty())
        item += " " + markdown::code(part.name);
      if (!part.constraint.empty())
        item += ": " + markdown::plain(
                           abbreviate(part.constraint, maxConstraintBytes));
    }
  };
  add("Operand", op.operands);
  add("Attribute", op.attributes);
  add("Result", op.results);
  add("Region", op.regions);
  add("Successor", op.successors);
  return llvm::join(items, "\n");
}

std::string documentationOf(const OpTopic &op) {
  std::string format;
  if (!op.assemblyFormat.empty())
    format = markdown::codeBlock((op.name + " " + op.assemblyFormat).str(), "");
  std::string syntax = markdown::paragraphs({format, listParts(op)});
  return markdown::paragraphs(
      {op.summary.str(), syntax.empty() ? "" : "**Syntax**", syntax,
       op.description.empty() ? "" : "**Description**", op.description.str()});
}

/// As in "`unsigned`, by default `4`".
static std::string typeAndDefault(const OptionTopic &option) {
  std::string words = markdown::code(option.type);
  if (!option.defaultValue.empty())
    words += ", by default " + markdown::code(option.defaultValue);
  return words;
}

std::string documentationOf(const OptionTopic &option) {
  std::vector<std::string> choices;
  for (const Topic &choice : option.choices)
    choices.push_back(
        formatv("- {0}: {1}", markdown::code(choice.name), choice.summary));
  return markdown::paragraphs({option.summary.str(),
                               "Type: " + typeAndDefault(option),
                               llvm::join(choices, "\n")});
}

std::string documentationOf(const PassTopic &pass) {
  std::vector<std::string> options;
  for (const OptionTopic &option : pass.options)
    options.push_back(formatv("- {0} ({1}): {2}", markdown::code(option.name),
                              typeAndDefault(option), option.summary));
  return markdown::paragraphs(
      {pass.summary.str(),
       pass.anchor.empty() ? ""
                           : "Runs on " + markdown::code(pass.anchor) + ".",
       pass.description.str(), options.empty() ? "" : "**Options**",
       llvm::join(options, "\n")});
}

} // namespace lens
