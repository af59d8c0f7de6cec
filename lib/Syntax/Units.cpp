#include "lib/Syntax/Units.h"
#include "lib/Syntax/Dependencies.h"
#include "lib/Syntax/Lexer.h"
#include "llvm/Support/xxhash.h"

namespace lens {

Offset Slice::toSource(Offset offset) const {
  auto next = std::ranges::upper_bound(pieces, offset, {}, &Piece::offset);
  if (next == pieces.begin())
    return 0;
  const Piece &piece = *std::prev(next);
  return std::min(piece.source.begin + (offset - piece.offset),
                  piece.source.end);
}

Offset Slice::fromSource(Offset offset) const {
  auto next = llvm::partition_point(
      pieces, [&](const Piece &piece) { return piece.source.begin <= offset; });
  if (next == pieces.begin())
    return 0;
  const Piece &piece = *std::prev(next);
  return piece.offset +
         std::min(offset - piece.source.begin, piece.source.size());
}

/// The parts of the listing that make up a slice.
class Units::Selection {
public:
  struct Part {
    Range range;
    bool isOwned = false;
    /// Text of our own that follows it.
    StringRef suffix;
  };

  Selection(const Units &units, ArrayRef<Unit> owned, Symbols symbols)
      : units(units), listing(units.listing), symbols(symbols),
        ownsRest(owned[0].function == noId) {
    if (ownsRest) {
      for (Range range : units.restOf(owned[0].chunk))
        parts.push_back({range, /*isOwned=*/true});
      for (const Unit &unit : units.functionsOf(owned[0].chunk)) {
        Offset begin = listing.ops[unit.function].range.begin;
        if (StringRef placeholder = placeholderFor(listing, unit.function);
            !placeholder.empty())
          parts.push_back({{begin, begin}, /*isOwned=*/false, placeholder});
      }
    } else {
      for (const Unit &unit : owned) {
        selected.insert(unit.function);
        parts.push_back({listing.ops[unit.function].range, /*isOwned=*/true});
        addContainer(listing.ops[unit.function].parent);
      }
      home = listing.regionOf(owned[0].function);
    }
    for (const Unit &unit : owned)
      if (auto found = units.redefined.find({unit.chunk, unit.function});
          found != units.redefined.end() && symbols == Symbols::Included)
        for (Id other : found->second)
          addWhole(other);
    // Following the names of a part may add parts.
    for (size_t next = 0; next < parts.size();)
      followNames(parts[next++]);
    std::ranges::sort(parts, {}, &Part::range);
  }

  SmallVector<Part> parts;

private:
  void followNames(Part part) {
    for (Id id : listing.namesIn(part.range)) {
      const Name &name = listing.names[id];
      if (name.kind == NameKind::Alias)
        addAlias(name.definition);
      else if (name.kind == NameKind::Symbol && symbols == Symbols::Included)
        followSymbol(id, part.isOwned);
    }
  }

  void followSymbol(Id id, bool isOwned) {
    const Name &name = listing.names[id];
    if (isOwned) {
      addSymbol(name.definition);
      if (!name.isUse())
        addSymbol(units.duplicates.lookup_or(id, noId));
    } else if (name.op != noId &&
               listing.ops[name.op].kind == OpKind::Declaration) {
      // A symbol in an alias is looked up where the alias is used.
      addSymbol(listing.lookUpSymbol(home, listing.symbolSpelling(id)));
    }
  }

  void addAlias(Id definition) {
    // One that is defined inside an op is an error there.
    if (definition != noId &&
        listing.ops[listing.names[definition].op].parent == noId)
      addWhole(listing.names[definition].op);
  }

  void addWhole(Id op) {
    if ((ownsRest && !units.isUnit(op)) ||
        listing.ops[op].kind == OpKind::Container ||
        !selected.insert(op).second)
      return;
    addContainer(listing.ops[op].parent);
    parts.push_back({listing.ops[op].range});
  }

  void addSymbol(Id definition) {
    if (definition == noId)
      return;
    Id op = listing.memberAround(listing.names[definition].op);
    const OpSyntax &syntax = listing.ops[op];
    if (ownsRest && !units.isUnit(op))
      return;
    if (syntax.kind == OpKind::Container && syntax.firstRegion != noId)
      return addContainer(op);
    if (!selected.insert(op).second)
      return;
    addContainer(syntax.parent);
    if (!units.isUnit(op) || syntax.nestedEnd == op + 1 ||
        units.neededWhole.contains(op))
      return addWithoutWeights(syntax.range);
    parts.push_back({{syntax.range.begin, listing.ops[op + 1].range.begin},
                     /*isOwned=*/false,
                     Slice::placeholderBody});
    addTail(syntax);
  }

  /// A global's users are checked against its type, so large data is left out.
  void addWithoutWeights(Range range) {
    constexpr size_t largeBytes = 1 << 14;
    constexpr StringLiteral opener = "dense<";
    StringRef text = listing.text[range];
    size_t open = text.take_front(largeBytes).find("dense<\"0x");
    if (text.size() < largeBytes || open == StringRef::npos)
      return parts.push_back({range});
    auto begin = static_cast<Offset>(range.begin + open);
    Offset end = Lexer(listing.text,
                       {static_cast<Offset>(begin + opener.size()), range.end})
                     .next()
                     .range.end;
    parts.push_back(
        {{range.begin, begin}, /*isOwned=*/false, "dense_resource<w"});
    parts.push_back({{end, range.end}});
  }

  void addContainer(Id op) {
    for (; op != noId && !ownsRest && selected.insert(op).second;
         op = listing.ops[op].parent) {
      const OpSyntax &syntax = listing.ops[op];
      Range body = listing.regions[syntax.firstRegion].range;
      parts.push_back({{syntax.range.begin, body.begin + 1}});
      addTail(syntax);
    }
  }

  /// Adds the end of an op, from the brace that closes its region.
  void addTail(const OpSyntax &op) {
    parts.push_back(
        {{listing.regions[op.firstRegion].range.end - 1, op.range.end}});
  }

  const Units &units;
  const Listing &listing;
  Symbols symbols;
  bool ownsRest;
  Id home = noId;
  llvm::SmallDenseSet<Id, 8> selected;
};

StringRef placeholderFor(const Listing &listing, Id function) {
  const OpSyntax &syntax = listing.ops[function];
  bool isFirstInGenericOp =
      syntax.parent != noId && syntax.parent + 1 == function &&
      listing.text[listing.ops[syntax.parent].range].starts_with("\"");
  return isFirstInGenericOp && listing.blocks[syntax.block].header.empty()
             ? "^bb0:"
             : "";
}

/// Whether an op is a function that can be parsed apart from its neighbours.
static bool standsAlone(const Listing &listing, Id op) {
  const OpSyntax &syntax = listing.ops[op];
  if (syntax.kind != OpKind::Function)
    return false;
  // The custom form hides outer values. The generic form, which may be that of
  // an op that is only named like a function, does not.
  return !listing.text[syntax.range].starts_with("\"") ||
         llvm::none_of(listing.namesIn(syntax.range), [&](Id id) {
           const Name &name = listing.names[id];
           return name.kind == NameKind::Value && name.definition != noId &&
                  !syntax.range.contains(
                      listing.names[name.definition].range.begin);
         });
}

Units::Units(const Listing &listing, const KeyCache *earlier)
    : listing(listing) {
  findUnits();
  findHiddenDependencies();
  computeKeys(earlier);
}

void Units::findUnits() {
  for (auto [chunk, syntax] : llvm::enumerate(listing.chunks)) {
    units.push_back({static_cast<Id>(chunk)});
    for (Id op = syntax.firstOp; op < syntax.endOp;) {
      if (standsAlone(listing, op)) {
        units.push_back({static_cast<Id>(chunk), op});
        unitFunctions.insert(op);
      }
      if (Id name = listing.ops[op].symbol;
          name != noId && listing.names[name].definition != name)
        duplicates.try_emplace(listing.names[name].definition, name);
      bool isContainer = listing.ops[op].kind == OpKind::Container;
      op = isContainer ? op + 1 : listing.ops[op].nestedEnd;
    }
  }
}

void Units::findHiddenDependencies() {
  for (Id op : llvm::seq<Id>(listing.ops.size()))
    if (listing.opName(op) == blockTagOp)
      neededWhole.insert(listing.memberAround(op));

  for (const Chunk &chunk : listing.chunks) {
    for (auto [first, later] : findRedefinitions(listing.text, chunk.range)) {
      const Unit &unit = at(later);
      if (Id op = listing.opAt(first); op != noId)
        redefined[{unit.chunk, unit.function}].insert(listing.memberAround(op));
    }
  }
}

uint64_t Units::hashDeclarations() const {
  auto isInModule = [&](const auto &symbol) {
    Id holder = listing.regions[symbol.first.first].op;
    return holder == noId || listing.ops[holder].kind == OpKind::Container;
  };
  // A broken function changes how the text around it is read.
  size_t wellFormed =
      llvm::count_if(listing.reusableFunctions, [&](const auto &function) {
        return isUnit(function.begin.op);
      });
  if (wellFormed < unitFunctions.size() || !neededWhole.empty() ||
      !redefined.empty() || !llvm::all_of(listing.symbols, isInModule))
    return 0;
  uint64_t hash = units.size();
  Offset begin = 0;
  auto addUpTo = [&](Offset end, Id parent) {
    hash = llvm::hash_combine(
        hash, llvm::xxh3_64bits(listing.text[{begin, end}]), parent == noId);
  };
  for (const Unit &unit : units) {
    if (unit.function == noId)
      continue;
    const OpSyntax &syntax = listing.ops[unit.function];
    if (syntax.nestedEnd == unit.function + 1)
      continue;
    addUpTo(listing.ops[unit.function + 1].range.begin, syntax.parent);
    begin = listing.regions[syntax.firstRegion].range.end - 1;
  }
  addUpTo(listing.text.size(), noId);
  return hash;
}

void Units::computeKeys(const KeyCache *earlier) {
  keyCache.declarations = hashDeclarations();
  bool hasSameDeclarations = earlier && keyCache.declarations != 0 &&
                             earlier->declarations == keyCache.declarations;
  // Many units may share one huge alias or global.
  DenseMap<std::pair<Offset, Offset>, uint64_t> hashes;
  for (auto [index, unit] : llvm::enumerate(units)) {
    uint64_t own = 0;
    if (unit.function != noId)
      own = llvm::xxh3_64bits(listing.text[listing.ops[unit.function].range]);
    if (hasSameDeclarations && earlier->keys[index].first == own) {
      unit.key = earlier->keys[index].second;
      keyCache.keys.emplace_back(own, unit.key);
      continue;
    }
    for (const Selection::Part &part :
         Selection(*this, unit, Symbols::Included).parts) {
      auto [hash, isNew] =
          hashes.try_emplace({part.range.begin, part.range.end});
      if (isNew)
        hash->second = llvm::xxh3_64bits(listing.text[part.range]);
      unit.key = llvm::hash_combine(unit.key, hash->second, part.isOwned,
                                    part.suffix.size());
    }
    keyCache.keys.emplace_back(own, unit.key);
  }
}

const Unit &Units::at(Offset offset) const {
  ArrayRef<Unit> functions = functionsOf(listing.chunkAt(offset));
  const Unit *found = llvm::partition_point(functions, [&](const Unit &unit) {
    return listing.ops[unit.function].range.end <= offset;
  });
  if (found != functions.end() &&
      listing.ops[found->function].range.contains(offset))
    return *found;
  return *std::prev(functions.begin());
}

Slice Units::slice(ArrayRef<Unit> owned, Symbols symbols) const {
  Slice slice;
  for (const Selection::Part &part : Selection(*this, owned, symbols).parts) {
    auto begin = static_cast<Offset>(slice.text.size());
    slice.pieces.push_back({part.range, begin});
    if (part.isOwned)
      slice.owned.push_back({begin, begin + part.range.size()});
    slice.text += listing.text[part.range];
    slice.text += part.suffix;
    slice.text += '\n';
  }
  return slice;
}

std::vector<Id> Units::functionsUnneededBy(Id function) const {
  if (hasDependency(listing.text[listing.ops[function].range],
                    Dependency::Callers) &&
      listing.isUsedOutside(function))
    return {};
  Id chunk = listing.chunkAt(listing.ops[function].range.begin);
  DenseSet<Id> needed = {listing.memberAround(function)};
  std::vector<Range> worklist = restOf(chunk);
  worklist.push_back(listing.ops[listing.memberAround(function)].range);
  while (!worklist.empty()) {
    Range range = worklist.back();
    worklist.pop_back();
    for (Id id : listing.namesIn(range)) {
      const Name &name = listing.names[id];
      if (name.kind != NameKind::Symbol || name.definition == noId)
        continue;
      Id op = listing.memberAround(listing.names[name.definition].op);
      if (isUnit(op) && needed.insert(op).second)
        worklist.push_back(listing.ops[op].range);
    }
  }
  std::vector<Id> unneeded;
  for (const Unit &unit : functionsOf(chunk))
    // A pass may look for a declaration, such as that of `malloc`.
    if (!needed.contains(unit.function) &&
        listing.ops[unit.function].firstRegion != noId)
      unneeded.push_back(unit.function);
  return unneeded;
}

ArrayRef<Unit> Units::functionsOf(Id chunk) const {
  auto [rest, end] = std::ranges::equal_range(units, chunk, {}, &Unit::chunk);
  return ArrayRef(&*rest, end - rest).drop_front();
}

std::vector<Range> Units::restOf(Id chunk) const {
  std::vector<Range> ranges;
  Offset begin = listing.chunks[chunk].range.begin;
  auto addUpTo = [&](Offset end) {
    if (StringRef gap = listing.text[{begin, end}].trim(); !gap.empty())
      ranges.push_back(listing.text.rangeOf(gap));
  };
  for (const Unit &unit : functionsOf(chunk)) {
    addUpTo(listing.ops[unit.function].range.begin);
    begin = listing.ops[unit.function].range.end;
  }
  addUpTo(listing.chunks[chunk].range.end);
  return ranges;
}

} // namespace lens
