#include "lib/Syntax/Resolver.h"

namespace lens {
namespace {

/// Resolves values, labels and aliases in one sweep through the text. All that
/// a region defines comes into scope as it opens, since uses may come first.
class ScopeResolver {
public:
  ScopeResolver(Listing &listing, const Chunk &chunk)
      : listing(listing), chunk(chunk), nextRegion(chunk.region),
        definitions(listing.regions.size() - chunk.region) {}

  void run(ArrayRef<Id> possibleBindings) {
    sweep(
        [&](Id id, Offset) {
          const Name &name = listing.names[id];
          if (name.role == NameRole::Definition &&
              name.kind != NameKind::Symbol)
            definitions[name.region - chunk.region].push_back(id);
        },
        [](const ReusableFunction &) {});
    sweep(
        [&](Id id, Offset functionStart) {
          bool mayBind = !possibleBindings.empty() && possibleBindings[0] == id;
          if (mayBind)
            possibleBindings = possibleBindings.drop_front();
          advanceTo(listing.names[id].range.begin);
          if (listing.names[id].kind != NameKind::Symbol)
            resolve(id, mayBind, functionStart);
        },
        [&](const ReusableFunction &function) { resolveOuterNames(function); });
  }

private:
  /// Visits the chunk's names in order, each with the start of the reusable
  /// function around it, or 0. A function that was taken over comes as a whole.
  template <typename OnName, typename OnReused>
  void sweep(OnName onName, OnReused onReused) {
    Id next = *listing.namesIn(chunk.range).begin();
    auto visitUpTo = [&](Id end, Offset functionStart) {
      for (; next < end; ++next)
        onName(next, functionStart);
    };
    auto &all = listing.reusableFunctions;
    auto first = llvm::partition_point(all, [&](const auto &function) {
      return function.begin.op < chunk.firstOp;
    });
    for (const ReusableFunction &function :
         llvm::make_range(first, all.end())) {
      visitUpTo(function.begin.name, 0);
      if (function.isReused) {
        onReused(function);
        next = function.end.name;
      }
      visitUpTo(function.end.name, listing.ops[function.begin.op].range.begin);
    }
    visitUpTo(listing.names.size(), 0);
  }

  void resolveOuterNames(const ReusableFunction &function) {
    advanceTo(listing.ops[function.begin.op].range.begin);
    nextRegion = function.end.region;
    for (Id id : llvm::seq(function.begin.name, function.end.name))
      if (Name &name = listing.names[id];
          name.definition == noId && name.kind != NameKind::Symbol)
        name.definition = inScope.lookup_or(listing.text[name.range], noId);
  }

  void resolve(Id id, bool mayBind, Offset functionStart) {
    Name &name = listing.names[id];
    Id visible = inScope.lookup_or(listing.text[name.range], noId);
    if (name.role == NameRole::Definition) {
      name.definition = name.kind == NameKind::Alias ? visible : id;
      return;
    }
    if (name.kind == NameKind::Value) {
      const OpSyntax &op = listing.ops[name.op];
      if (op.firstRegion == noId && op.kind != OpKind::Function)
        name.role = NameRole::Use;
      else if (mayBind &&
               !isDefinedIn({functionStart, op.range.begin}, visible))
        name.role = NameRole::Binding;
    }
    name.definition = name.isUse() ? visible : id;
    if (!name.isUse())
      bindings[name.op].push_back(id);
  }

  bool isDefinedIn(Range range, Id name) const {
    return name != noId && range.contains(listing.names[name].range.begin);
  }

  void advanceTo(Offset offset) {
    for (; nextRegion < listing.regions.size() &&
           listing.regions[nextRegion].range.begin <= offset;
         ++nextRegion) {
      closeScopesBefore(listing.regions[nextRegion].range.begin);
      openScope(nextRegion);
    }
    closeScopesBefore(offset);
  }

  void openScope(Id region) {
    const RegionSyntax &syntax = listing.regions[region];
    scopes.push_back({syntax.range.end, shadowed.size()});
    // In reverse, so that the first of two definitions is the one that counts.
    for (Id name : llvm::reverse(definitions[region - chunk.region]))
      define(name);
    if (syntax.op == noId)
      return;
    if (auto bound = bindings.find(syntax.op); bound != bindings.end())
      for (Id name : bound->second)
        if (!definesItself(region, name))
          define(name);
  }

  /// Whether `region` has its own definition of a name that its op binds for
  /// another region, as the second region of `scf.while` may.
  bool definesItself(Id region, Id binding) const {
    Id visible =
        inScope.lookup_or(listing.text[listing.names[binding].range], noId);
    return visible != noId && listing.names[visible].region == region;
  }

  void closeScopesBefore(Offset offset) {
    for (; !scopes.empty() && scopes.back().end <= offset; scopes.pop_back()) {
      for (; shadowed.size() > scopes.back().shadowedCount; shadowed.pop_back())
        inScope[shadowed.back().first] = shadowed.back().second;
    }
  }

  void define(Id name) {
    StringRef spelling = listing.text[listing.names[name].range];
    Id &entry = inScope.try_emplace(spelling, noId).first->second;
    shadowed.emplace_back(spelling, std::exchange(entry, name));
  }

  struct Scope {
    Offset end;
    size_t shadowedCount;
  };

  Listing &listing;
  const Chunk &chunk;
  Id nextRegion;
  std::vector<SmallVector<Id, 0>> definitions;
  DenseMap<Id, SmallVector<Id, 2>> bindings;
  DenseMap<StringRef, Id> inScope;
  std::vector<std::pair<StringRef, Id>> shadowed;
  std::vector<Scope> scopes;
};

} // namespace

/// Whether `name` is the `@b` of `@a::@b`.
static bool isNestedReference(const Listing &listing, Id name) {
  if (name == 0 || listing.names[name - 1].kind != NameKind::Symbol)
    return false;
  Range between{listing.names[name - 1].range.end,
                listing.names[name].range.begin};
  return listing.text[between].trim() == "::";
}

static Id resolveSymbol(const Listing &listing, Id name) {
  StringRef spelling = listing.symbolSpelling(name);
  if (!isNestedReference(listing, name))
    return listing.lookUpSymbol(listing.names[name].region, spelling);
  Id outer = listing.names[name - 1].definition;
  if (outer == noId)
    return noId;
  Id table = listing.ops[listing.names[outer].op].firstRegion;
  return listing.symbols.lookup_or({table, spelling}, noId);
}

static void resolveSymbols(Listing &listing, const Chunk &chunk) {
  // Only functions are certain to define their symbols, so they go first.
  for (bool functions : {true, false})
    for (Id op : llvm::seq(chunk.firstOp, chunk.endOp))
      if (listing.ops[op].symbol != noId &&
          (listing.ops[op].kind == OpKind::Function) == functions)
        listing.symbols.try_emplace(
            {listing.regionOf(op), listing.symbolOf(op)},
            listing.ops[op].symbol);
  for (Id name : listing.namesIn(chunk.range))
    if (listing.names[name].kind == NameKind::Symbol)
      listing.names[name].definition = resolveSymbol(listing, name);
}

void resolveLastChunk(Listing &listing, ArrayRef<Id> possibleBindings) {
  const Chunk &chunk = listing.chunks.back();
  ScopeResolver(listing, chunk).run(possibleBindings);
  resolveSymbols(listing, chunk);
}

} // namespace lens
