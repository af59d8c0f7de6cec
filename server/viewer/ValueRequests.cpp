// Requests about the name under the pointer.

#include "lib/Assist/Structure.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Strings.h"
#include "server/viewer/PageQuery.h"
#include "server/workspace/ValueTypes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace std::chrono_literals;

namespace lens {

/// The page shows what is known by then, and asks again.
constexpr auto maxWait = 250ms;
constexpr size_t maxAliasesShown = 6;
constexpr size_t maxAliasBytes = 600;

static Json renderBounds(const ValueFacts &value, ArrayRef<UseFacts> uses,
                         const ShownListing &shown, Id id) {
  Json bounds = Json::array();
  auto add = [&](StringRef label, const std::string &text) {
    bounds.push_back(Json::array({label, shown.renameIn(text, id)}));
  };
  if (!value.lanes.empty())
    add("Lanes", value.lanes);
  auto use = std::ranges::find(uses, value.name, &UseFacts::name);
  if (use != uses.end())
    add("Here", use->bound.summary(value.name));
  if (value.bound)
    add(use == uses.end() ? "Range" : "Anywhere",
        value.bound->summary(value.name));
  for (auto [dim, size] : llvm::enumerate(value.sizes))
    if (std::string name = "dim " + std::to_string(dim); size.isDynamic)
      add(name, size.bound.summary(name));
  return bounds;
}

/// The parameter `name`, which must be defined.
static Expected<Id> nameIn(const Listing &listing, const PageQuery &query) {
  auto id = query.params.at("name").get<Id>();
  if (id >= listing.names.size() || listing.names[id].definition == noId ||
      listing.names[id].op == noId)
    return createStringError("there is no such name");
  return id;
}

Expected<Json> onValue(const PageQuery &query, const ShownDiff &shownDiff) {
  size_t step = shownDiff.stepOn(query.side());
  if (step > query.sources.lastStep())
    return createStringError("that step has no result");
  const ShownListing &shown = shownDiff.on(query.side());
  const Listing &listing = shown.listing;
  Id id = noId;
  if (Error error = nameIn(listing, query).moveInto(id))
    return error;
  auto result = query.params.at("result").get<unsigned>();
  const Name &name = listing.names[id];
  Range definition = listing.names[name.definition].range;

  std::shared_ptr<StepDocument> document = query.documentOf(step);
  // Dividing it into units the first time must not count against the deadline.
  document->snapshot->units();
  Deadline deadline = std::chrono::steady_clock::now() + maxWait;
  Range user = placeOfOp(listing, name.op);
  Facts facts = document->factsCache.describe(
      document->snapshot, {definition, user}, deadline, query.stop);

  const ValueFacts *value = facts.findValue(definition.begin, result);
  if (!name.isUse())
    facts.uses.clear();
  return Json{
      {"name", shown.nameOfResult(name.definition, result)},
      {"printedName",
       ShownListing(shown.listing).nameOfResult(name.definition, result)},
      {"type", typeOfValue(listing, facts, id, result)},
      {"bounds",
       value ? renderBounds(*value, facts.uses, shown, id) : Json::array()},
      {"uses", llvm::count_if(listing.occurrencesOf(name.definition),
                              [&](Id other) {
                                return listing.names[other].isUse() &&
                                       resultNumber(listing, other) == result;
                              })},
      {"isComplete", std::chrono::steady_clock::now() < deadline}};
}

/// The alias, and the first of those that its value uses.
static Json renderDefinitions(const Listing &listing, Id alias) {
  Json definitions = Json::array();
  llvm::SetVector<Id> aliases;
  aliases.insert(alias);
  for (size_t next = 0; next < std::min(aliases.size(), maxAliasesShown);
       ++next) {
    Range whole = listing.ops[listing.names[aliases[next]].op].range;
    definitions.push_back(abbreviate(listing.text[whole], maxAliasBytes));
    for (Id inner : listing.namesIn(whole))
      if (const Name &name = listing.names[inner];
          name.kind == NameKind::Alias && name.definition != noId)
        aliases.insert(name.definition);
  }
  return definitions;
}

Expected<Json> onAlias(const PageQuery &query, const ShownDiff &shownDiff) {
  const Listing &listing = shownDiff.on(query.side()).listing;
  Expected<Id> id = nameIn(listing, query);
  if (!id)
    return id.takeError();
  Id alias = listing.names[*id].definition;
  llvm::SetVector<Id> ops;
  for (Id use : listing.occurrencesOf(alias))
    if (use != alias && listing.names[use].op != noId)
      ops.insert(listing.names[use].op);
  llvm::MapVector<StringRef, size_t> users;
  for (Id op : ops)
    ++users[listing.ops[op].kind == OpKind::Declaration
                ? listing.text[listing.ops[op].range].split(' ').first
                : listing.opName(op)];
  Json rendered = Json::array();
  for (auto [user, count] : users)
    rendered.push_back({user, count});
  return Json{{"definitions", renderDefinitions(listing, alias)},
              {"users", std::move(rendered)}};
}

} // namespace lens
