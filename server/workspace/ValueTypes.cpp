#include "server/workspace/ValueTypes.h"
#include "lib/Navigation/References.h"
#include "lib/Support/Strings.h"
#include "lib/Syntax/WrittenType.h"

namespace lens {

std::string typeOfValue(const Listing &listing, const Facts &types, Id name,
                        std::optional<unsigned> chosen) {
  constexpr size_t maxBytes = 400;
  Id definition = listing.names[name].definition;
  unsigned result = chosen.value_or(resultNumber(listing, name));
  const ValueFacts *value =
      types.findValue(listing.names[definition].range.begin, result);
  return value
             ? value->type
             : abbreviate(writtenTypeOf(listing, definition, result), maxBytes);
}

} // namespace lens
