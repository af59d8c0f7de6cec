#include "server/lsp/Handlers.h"

namespace lens {

/// The hint for a loop variable or for dynamic sizes; or nothing.
static std::string hintFor(const ValueFacts &value) {
  if (value.isLoopVariable && value.bound->hasRange() &&
      !value.bound->isConstant())
    return value.bound->interval();
  std::vector<std::string> sizes;
  for (auto [dim, size] : llvm::enumerate(value.sizes))
    if (size.isDynamic && (size.bound.max || size.bound.min > 0))
      sizes.push_back(formatv("dim {0}: {1}", dim, size.bound.interval()));
  return llvm::join(sizes, ", ");
}

Expected<Json> onInlayHint(const Query &query) {
  const Listing &listing = query.listing();
  auto refresh = [&session = query.session] {
    if (session.client.has("/workspace/inlayHint/refreshSupport"))
      session.connection.request("workspace/inlayHint/refresh", nullptr);
  };
  Facts facts = query.factsCache->awaitSweep(
      *query.snapshot, query.selection(), query.deadline, query.stop, refresh);
  Json hints = Json::array();
  for (const ValueFacts &value : facts.values) {
    std::string label = hintFor(value);
    Id name = listing.nameAt(value.offset);
    if (!label.empty() && name != noId)
      hints.push_back(
          {{"position", query.convert.position(listing.names[name].range.end)},
           {"label", label},
           {"paddingLeft", true}});
  }
  return hints;
}

} // namespace lens
