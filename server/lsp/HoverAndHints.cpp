// Requests for what is known about the text: hovers and inlay hints.

#include "server/lsp/FactsMarkdown.h"
#include "server/lsp/Handlers.h"
#include "server/lsp/Hover.h"

namespace lens {

Expected<Json> onHover(const Query &query) {
  std::optional<Hover> hover = hoverFor(query);
  if (!hover)
    return Json();
  return Json{{"contents", {{"kind", "markdown"}, {"value", hover->markdown}}},
              {"range", query.convert.range(hover->range)}};
}

Expected<Json> onInlayHint(const Query &query) {
  const Listing &listing = query.listing();
  Facts facts = query.factsCache->awaitSweep(*query.snapshot, query.selection(),
                                             query.deadline, query.stop);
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
