// Requests that lead from one place in the text to others.

#include "server/lsp/Handlers.h"

namespace lens {

/// The definition of the name at the cursor.
static Id definitionAtCursor(const Query &query) {
  Id name = query.listing().nameAt(query.cursor());
  return name == noId ? noId : query.listing().names[name].definition;
}

Expected<Json> onDefinition(const Query &query) {
  Json locations = Json::array();
  if (Id definition = definitionAtCursor(query); definition != noId)
    locations.push_back(
        query.convert.location(query.listing().names[definition].range));
  return locations;
}

Expected<Json> onReferences(const Query &query) {
  bool wantsDefinition =
      query.params.value("/context/includeDeclaration"_json_pointer, true);
  Json locations = Json::array();
  Id definition = definitionAtCursor(query);
  if (definition == noId)
    return locations;
  const Listing &listing = query.listing();
  for (Id occurrence : listing.occurrencesOf(definition))
    if (wantsDefinition || occurrence != definition)
      locations.push_back(
          query.convert.location(listing.names[occurrence].range));
  return locations;
}

} // namespace lens
