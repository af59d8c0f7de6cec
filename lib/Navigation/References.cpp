#include "lib/Navigation/References.h"

namespace lens {

unsigned resultNumber(const Listing &listing, Id name) {
  unsigned number = 0;
  return llvm::to_integer(listing.resultSuffix(listing.names[name]).substr(1),
                          number, 10)
             ? number
             : 0;
}

Id nameAtCursor(const Listing &listing, Offset cursor) {
  Id name = static_cast<Id>(listing.namesIn({0, cursor + 1}).size()) - 1;
  if (name == noId ||
      cursor >
          listing.text.rangeOf(listing.resultSuffix(listing.names[name])).end)
    return noId;
  return name;
}

Id opNamedAt(const Listing &listing, Offset cursor) {
  Id op = listing.opAt(cursor);
  if (op == noId)
    return noId;
  Range name = listing.ops[op].name;
  return !name.empty() && name.touches(cursor) ? op : noId;
}

Id findDefinition(const Listing &listing, Id name) {
  const Name &use = listing.names[name];
  if (use.op == noId || use.definition == noId)
    return use.definition;
  // An operand and the argument that shadows it are one name to rename, but two
  // values.
  for (Id op = listing.ops[use.op].parent; op != noId;
       op = listing.ops[op].parent)
    if (shadowsOperand(listing.opName(op)))
      if (Id operand = *listing.namesIn(listing.ops[op].range).begin();
          listing.names[operand].definition == use.definition)
        return operand;
  return use.definition;
}

static std::vector<Id> findReferencesToOp(const Listing &listing, Id op) {
  const OpSyntax &syntax = listing.ops[op];
  if (syntax.symbol != noId)
    return listing.occurrencesOf(listing.names[syntax.symbol].definition);
  std::vector<Id> references;
  for (Id name : listing.namesIn(listing.regions[listing.regionOf(op)].range))
    if (Id definition = listing.names[name].definition;
        definition != noId &&
        Range{syntax.range.begin, syntax.name.begin}.contains(
            listing.names[definition].range.begin))
      references.push_back(name);
  return references;
}

std::vector<Id> findReferences(const Listing &listing, Offset cursor) {
  Id name = nameAtCursor(listing, cursor);
  if (name == noId) {
    Id op = opNamedAt(listing, cursor);
    return op == noId ? std::vector<Id>() : findReferencesToOp(listing, op);
  }
  if (listing.names[name].definition == noId)
    return {};
  std::vector<Id> references =
      listing.occurrencesOf(listing.names[name].definition);
  if (StringRef suffix = listing.resultSuffix(listing.names[name]);
      !suffix.empty() && listing.text.rangeOf(suffix).touches(cursor))
    std::erase_if(references, [&](Id other) {
      return listing.names[other].isUse() &&
             resultNumber(listing, other) != resultNumber(listing, name);
    });
  return references;
}

} // namespace lens
