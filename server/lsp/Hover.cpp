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

/// A generic op may have any name, so only plain characters pass.
static std::string plain(StringRef text) {
  std::string escaped;
  for (char c : text) {
    if (StringRef("\\`*[]<>&!").contains(c))
      escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

namespace {

class Renderer {
public:
  Renderer(const Text &text, StringRef uri) : text(text), uri(uri) {}

  std::string value(const ValueFacts &value, const UseFacts *use) const {
    std::vector<std::string> parts = {
        codeBlock(value.name + " : " + value.type)};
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

  std::string access(const AccessFacts &access) const {
    std::string markdown = formatv("This {0} is **{1}**", plain(access.op),
                                   nameOf(access.verdict));
    if (access.verdict == Verdict::NotKnown)
      markdown = formatv("Whether this {0} stays in range is **{1}**",
                         plain(access.op), nameOf(access.verdict));
    markdown +=
        access.explanation.empty() ? "." : ": " + access.explanation + ".";
    if (!access.causes.empty())
      markdown += "\n\nBecause of " + links(access.causes) + ".";
    return markdown;
  }

private:
  static std::string summary(const Bound &bound, const std::string &name) {
    std::string markdown =
        bound.hasRange() ? "`" + bound.interval() + "`" : "not known";
    if (bound.stride > 1)
      markdown += ", " + bound.describeStride();
    if (bound.equals)
      markdown += ", `" + name + " = " + *bound.equals + "`";
    for (const std::string &relation : bound.relations)
      markdown += ", `" + name + " " + relation + "`";
    return markdown;
  }

  /// The items of a list, each on a new line.
  std::string because(const Bound &bound, StringRef indentation) const {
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

  std::string links(ArrayRef<Cause> causes) const {
    return llvm::join(llvm::map_to_vector(causes,
                                          [&](const Cause &cause) {
                                            return link(plain(cause.text) +
                                                            " on ",
                                                        cause.offset);
                                          }),
                      ", through ");
  }

  std::string link(const std::string &what, Offset offset) const {
    std::string target;
    for (char c : uri)
      target += StringRef("() <>\\\n").contains(c)
                    ? "%" + llvm::toHex(StringRef(&c, 1))
                    : std::string(1, c);
    return formatv("[{0}line {1}]({2}#L{1})", what, text.lineOf(offset) + 1,
                   target);
  }

  const Text &text;
  StringRef uri;
};

} // namespace

static std::string renderDefiningLine(const Listing &listing, Id definition) {
  const Text &text = listing.text;
  unsigned line = text.lineOf(listing.names[definition].range.begin);
  return formatv("{0}\n\nDefined on line {1}.",
                 codeBlock(abbreviate(text[text.line(line)].trim(), 400)),
                 line + 1);
}

/// A use of `%pair` means `%pair#0`.
static size_t resultNumberOf(const Text &text, const Name &use) {
  StringRef next = text[Lexer(text, {use.range.end, text.size()}).next().range];
  size_t number = 0;
  return next.consume_front("#") && !next.getAsInteger(10, number) ? number : 0;
}

/// With the quote of the generic form, where MLIR takes the op to be.
static Range placeOf(const OpSyntax &op) {
  return {op.name.begin - (op.name.begin > op.range.begin), op.name.end};
}

std::optional<Hover> hoverAt(const Listing &listing, Offset cursor,
                             StringRef uri,
                             function_ref<Facts(ArrayRef<Range>)> factsIn) {
  Renderer render(listing.text, uri);
  Id id = listing.nameAt(cursor);
  if (id == noId) {
    Id op = listing.opAt(cursor);
    if (op == noId || (listing.ops[op].firstRegion != noId &&
                       !listing.ops[op].name.touches(cursor)))
      return std::nullopt;
    Facts facts = factsIn(placeOf(listing.ops[op]));
    if (facts.accesses.empty())
      return std::nullopt;
    return Hover{render.access(facts.accesses.front()), listing.ops[op].name};
  }

  const Name &name = listing.names[id];
  if (name.definition == noId)
    return std::nullopt;
  Facts facts;
  if (name.kind == NameKind::Value && name.op != noId)
    facts = factsIn(
        {listing.names[name.definition].range, placeOf(listing.ops[name.op])});
  ArrayRef<ValueFacts> values = facts.values;
  if (values.empty())
    return Hover{renderDefiningLine(listing, name.definition), name.range};
  if (name.isUse())
    values = values.slice(
        std::min(resultNumberOf(listing.text, name), values.size() - 1), 1);

  std::vector<std::string> sections;
  for (const ValueFacts &value : values.take_front(maxValuesShown)) {
    auto use = std::ranges::find(facts.uses, value.name, &UseFacts::name);
    sections.push_back(render.value(
        value, name.isUse() && use != facts.uses.end() ? &*use : nullptr));
  }
  if (values.size() > maxValuesShown)
    sections.push_back(
        "And " + countOf(values.size() - maxValuesShown, "more result") + ".");
  if (!facts.accesses.empty() &&
      (!name.isUse() || facts.accesses.front().name == values.front().name))
    sections.push_back(render.access(facts.accesses.front()));
  return Hover{llvm::join(sections, "\n\n---\n\n"), name.range};
}

std::string hintFor(const ValueFacts &value) {
  if (value.isLoopVariable && value.bound->hasRange() &&
      !value.bound->isConstant())
    return value.bound->interval();
  std::vector<std::string> sizes;
  for (auto [dim, size] : llvm::enumerate(value.sizes))
    if (size.isDynamic && (size.bound.max || size.bound.min > 0))
      sizes.push_back(formatv("dim {0}: {1}", dim, size.bound.interval()));
  return llvm::join(sizes, ", ");
}

} // namespace lens
