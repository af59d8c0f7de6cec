// The request for a value's type and bounds at some step.

#include "lib/Assist/Structure.h"
#include "lib/Navigation/References.h"
#include "server/viewer/PageQuery.h"
#include "server/workspace/ValueTypes.h"

using namespace std::chrono_literals;

namespace lens {

/// The page shows what is known by then, and asks again.
constexpr auto maxWait = 250ms;

static Json renderBounds(const ValueFacts &value, ArrayRef<UseFacts> uses) {
  Json bounds = Json::array();
  auto add = [&](StringRef label, const std::string &text) {
    bounds.push_back(Json::array({label, text}));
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

Expected<Json> onValue(const PageQuery &query, size_t step) {
  const Listing &listing = *query.trace.steps[step].listing();
  auto id = query.params.at("name").get<Id>();
  if (id >= listing.names.size() || listing.names[id].definition == noId ||
      listing.names[id].op == noId)
    return createStringError("there is no such value");
  const Name &name = listing.names[id];
  Range definition = listing.names[name.definition].range;

  std::shared_ptr<StepDocument> document = query.documentOf(step);
  // Dividing it into units the first time must not count against the deadline.
  document->snapshot->units();
  Deadline deadline = std::chrono::steady_clock::now() + maxWait;
  Range user = placeOfOp(listing, name.op);
  Facts facts = document->factsCache.describe(
      document->snapshot, {definition, user}, deadline, query.stop);

  const ValueFacts *value =
      facts.findValue(definition.begin, resultNumber(listing, id));
  if (!name.isUse())
    facts.uses.clear();
  return Json{
      {"name", value ? StringRef(value->name) : listing.text[definition]},
      {"type", typeOfValue(listing, facts, id)},
      {"bounds", value ? renderBounds(*value, facts.uses) : Json::array()},
      {"uses", listing.occurrencesOf(name.definition).size() - 1},
      {"isComplete", std::chrono::steady_clock::now() < deadline}};
}

} // namespace lens
