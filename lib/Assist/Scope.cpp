#include "lib/Assist/Scope.h"

namespace lens {

Offset lastMarkBefore(const Listing &listing, Offset offset) {
  Offset start = listing.chunks[listing.chunkAt(offset)].range.begin;
  size_t length =
      listing.text[{std::min(start, offset), offset}].rtrim().size();
  return length == 0 ? start : start + length - 1;
}

Id regionAt(const Listing &listing, Offset offset) {
  Offset mark = lastMarkBefore(listing, offset);
  auto isOpen = [&](const RegionSyntax &region) {
    return region.op == noId || mark + 1 < region.range.end ||
           (mark + 1 == region.range.end && listing.text.str()[mark] != '}');
  };
  auto next =
      llvm::partition_point(listing.regions, [&](const RegionSyntax &region) {
        return region.range.begin <= mark;
      });
  Id region = std::max<Id>(next - listing.regions.begin(), 1) - 1;
  while (!isOpen(listing.regions[region]))
    region = listing.parentRegion(region);
  return region;
}

std::vector<Id> valuesInScope(const Listing &listing, Offset offset) {
  DenseSet<Id> regions;
  DenseSet<Id> enclosingOps;
  Offset start = 0;
  for (Id region = regionAt(listing, offset);;
       region = listing.parentRegion(region)) {
    regions.insert(region);
    Id op = listing.regions[region].op;
    start = op == noId ? listing.regions[region].range.begin
                       : listing.ops[op].range.begin;
    if (op == noId)
      break;
    enclosingOps.insert(op);
    if (listing.ops[op].kind != OpKind::Plain)
      break;
  }

  Id current = listing.opAt(lastMarkBefore(listing, offset));
  auto isVisible = [&](const Name &name) {
    if (name.role == NameRole::Binding)
      return enclosingOps.contains(name.op);
    if (name.isUse() || !regions.contains(name.region))
      return false;
    // An op's results are in scope only after it.
    return !listing.isResult(name) ||
           (name.op != current && !enclosingOps.contains(name.op));
  };
  std::vector<Id> values;
  for (Id id : listing.namesIn({std::min(start, offset), offset}))
    if (listing.names[id].kind == NameKind::Value &&
        isVisible(listing.names[id]))
      values.push_back(id);
  return values;
}

std::vector<Id> labelsInScope(const Listing &listing, Offset offset) {
  Id region = regionAt(listing, offset);
  std::vector<Id> labels;
  for (Id id : listing.namesIn(listing.regions[region].range)) {
    const Name &name = listing.names[id];
    if (name.kind == NameKind::Block && !name.isUse() && name.region == region)
      labels.push_back(id);
  }
  return labels;
}

/// The ops that are directly in `region`.
static std::vector<Id> opsIn(const Listing &listing, Id region) {
  const RegionSyntax &syntax = listing.regions[region];
  if (syntax.op == noId) {
    const Chunk &chunk = listing.chunks[listing.chunkAt(syntax.range.begin)];
    return listing.siblings(chunk.firstOp, chunk.endOp);
  }
  std::vector<Id> ops = listing.childrenOf(syntax.op);
  std::erase_if(ops, [&](Id op) { return listing.regionOf(op) != region; });
  return ops;
}

/// The region of `@outer`, given the end of that name.
static Id regionOfSymbolAt(const Listing &listing, Offset end) {
  Id name = listing.nameAt(end);
  if (name == noId || listing.names[name].kind != NameKind::Symbol ||
      listing.names[name].definition == noId)
    return noId;
  return listing.ops[listing.names[listing.names[name].definition].op]
      .firstRegion;
}

std::vector<Id> symbolsInScope(const Listing &listing, Offset offset) {
  bool isNested = listing.text.str().take_front(offset).ends_with("::");
  std::vector<Id> symbols;
  for (Id region = isNested ? regionOfSymbolAt(listing, offset - 2)
                            : regionAt(listing, offset);
       region != noId; region = listing.parentRegion(region)) {
    for (Id op : opsIn(listing, region))
      if (Id name = listing.ops[op].symbol;
          name != noId && listing.names[name].range.begin != offset)
        symbols.push_back(name);
    Id owner = listing.regions[region].op;
    if (isNested ||
        (owner != noId && listing.ops[owner].kind == OpKind::Container))
      break;
  }
  std::ranges::sort(symbols);
  return symbols;
}

std::vector<Id> aliasesInScope(const Listing &listing, Offset offset,
                               char sigil) {
  // Only a location may be defined after its use.
  bool isLocation = listing.text.str().take_front(offset).ends_with("loc(");
  std::vector<Id> aliases;
  for (Id op : opsIn(listing, listing.chunks[listing.chunkAt(offset)].region)) {
    const OpSyntax &syntax = listing.ops[op];
    if (syntax.kind != OpKind::Declaration ||
        listing.text[syntax.range].front() != sigil ||
        (syntax.range.end > offset && !isLocation))
      continue;
    if (Id name = listing.nameAt(syntax.range.begin);
        name != noId && !listing.names[name].isUse())
      aliases.push_back(name);
  }
  return aliases;
}

} // namespace lens
