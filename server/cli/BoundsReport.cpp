#include "server/cli/BoundsReport.h"
#include "lib/Support/Strings.h"
#include "server/support/Json.h"
#include "llvm/Support/WithColor.h"

namespace lens {

constexpr size_t maxLineBytes = 400;

static std::string summarize(const Bound &bound, const Text &text) {
  std::string summary = bound.summary("");
  if (bound.gap && !bound.hasRange())
    summary += formatv(" ({0}, line {1})", bound.gap->text,
                       text.lineOf(bound.gap->offset) + 1);
  return summary;
}

static std::vector<std::string> annotationsOf(const Listing &listing,
                                              const Facts &facts) {
  std::vector<std::string> annotations;
  for (const UseFacts &use : facts.uses)
    annotations.push_back(use.name +
                          " here: " + summarize(use.bound, listing.text));
  for (const ValueFacts &value : facts.values) {
    Id op = listing.opAt(value.offset);
    if (value.bound && (value.bound->hasRange() || value.type != "i1") &&
        (op == noId || !listing.opName(op).ends_with("constant")))
      annotations.push_back(value.name + ": " +
                            summarize(*value.bound, listing.text));
    for (auto [dim, size] : llvm::enumerate(value.sizes))
      if (size.isDynamic)
        annotations.push_back(formatv("{0} dim {1}: {2}", value.name, dim,
                                      summarize(size.bound, listing.text)));
  }
  for (const AccessFacts &access : facts.accesses)
    annotations.push_back(
        formatv("{0}: {1}{2}{3}", access.op, nameOf(access.verdict),
                access.explanation.empty() ? "" : ": ", access.explanation));
  return annotations;
}

void printAnnotatedListing(const Listing &listing, const Facts &facts,
                           raw_ostream &os) {
  const Text &text = listing.text;
  unsigned lines = text.lineOf(text.str().rtrim().size()) + 1;
  for (unsigned index : llvm::seq(lines)) {
    Range line = text.visibleLine(index);
    os << formatv("{0,6}  {1}\n", index + 1,
                  abbreviate(text[line], maxLineBytes));
    for (const std::string &annotation :
         annotationsOf(listing, facts.within(line))) {
      llvm::WithColor(os.indent(8) << text.indentationAt(line.begin),
                      raw_ostream::GREEN)
          << "// " << annotation;
      os << '\n';
    }
  }

  auto count = [&](AccessVerdict verdict) {
    return std::ranges::count(facts.accesses, verdict, &AccessFacts::verdict);
  };
  os << formatv(
      "\nAccesses: {0:N} in bounds, {1:N} out of bounds, {2:N} not known\n",
      count(AccessVerdict::InBounds), count(AccessVerdict::OutOfBounds),
      count(AccessVerdict::NotKnown));
}

static Json toJson(ArrayRef<Cause> causes, const Text &text) {
  Json list = Json::array();
  for (const Cause &cause : causes)
    list.push_back(
        {{"op", cause.text}, {"line", text.lineOf(cause.offset) + 1}});
  return list;
}

static Json toJson(const Bound &bound, Offset offset, const Text &text) {
  Json object = {{"line", text.lineOf(offset) + 1},
                 {"min", bound.min},
                 {"max", bound.max},
                 {"equals", bound.equals}};
  if (!bound.relations.empty())
    object["relations"] = bound.relations;
  if (bound.stride > 1)
    object.update({{"stride", bound.stride}, {"remainder", bound.remainder}});
  if (!bound.minCauses.empty())
    object["minBecause"] = toJson(bound.minCauses, text);
  if (!bound.maxCauses.empty())
    object["maxBecause"] = toJson(bound.maxCauses, text);
  if (bound.gap)
    object["stopsAt"] = {{"reason", bound.gap->text},
                         {"line", text.lineOf(bound.gap->offset) + 1}};
  return object;
}

void printBoundsAsJson(const Text &text, const Facts &facts, raw_ostream &os) {
  // By the definition, name and dimension of the entry that they belong to.
  std::map<std::tuple<Offset, StringRef, size_t>, Json> extras;
  for (const UseFacts &use : facts.uses)
    extras[{use.definition, use.name, 0}]["guarded"].push_back(
        toJson(use.bound, use.offset, text));
  for (const AccessFacts &access : facts.accesses)
    extras[{access.definition, access.name, access.dim}]["accesses"].push_back(
        {{"line", text.lineOf(access.offset) + 1},
         {"op", access.op},
         {"verdict", nameOf(access.verdict)},
         {"explanation", access.explanation}});

  llvm::ListSeparator separator(",\n ");
  auto print = [&](const ValueFacts &value, const Bound &bound,
                   std::optional<size_t> dim) {
    Json entry = toJson(bound, value.offset, text);
    entry["name"] = value.name;
    if (dim)
      entry["dim"] = *dim;
    if (auto extra = extras.find({value.offset, value.name, dim.value_or(0)});
        extra != extras.end())
      entry.update(extra->second);
    os << separator << printJson(entry);
  };
  os << '[';
  for (const ValueFacts &value : facts.values) {
    if (value.bound)
      print(value, *value.bound, std::nullopt);
    for (auto [dim, size] : llvm::enumerate(value.sizes))
      print(value, size.bound, dim);
  }
  os << "]\n";
}

} // namespace lens
