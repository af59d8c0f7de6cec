#include "lib/Assist/OpTopics.h"

namespace lens {

StringRef defaultDialectIn(const Listing &listing, Id region) {
  // The generic form of an op leaves the default as it is.
  Id op = listing.regions[region].op;
  while (op != noId && listing.isGeneric(op))
    op = listing.ops[op].parent;
  if (op == noId)
    return "builtin";
  const OpTopic *topic = topicOfOp(listing, op);
  return topic ? topic->defaultDialect : "";
}

const OpTopic *topicOfOp(const Listing &listing, Id op) {
  StringRef name = listing.opName(op);
  if (name.contains('.'))
    return findTopic(catalog().ops, name);
  auto in = [&](StringRef dialect) {
    return findTopic(catalog().ops, (dialect + "." + name).str());
  };
  const OpTopic *topic = in(defaultDialectIn(listing, listing.regionOf(op)));
  // The function around it may be too broken to tell.
  return topic ? topic : in("func");
}

StringRef fullNameOfOp(const Listing &listing, Id op) {
  const OpTopic *topic = topicOfOp(listing, op);
  return topic ? topic->name : listing.opName(op);
}

} // namespace lens
