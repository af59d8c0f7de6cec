#include "lib/Trace/WrittenNames.h"
#include "lib/Syntax/NameScopes.h"
#include "lib/Syntax/WrittenType.h"
#include "llvm/ADT/MapVector.h"

namespace lens {

/// Does not look into the ops that `op` holds.
static OpValues valuesOf(const Listing &listing, Id op) {
  OpValues values;
  bool startsLabel = false;
  auto addFrom = [&](Range range) {
    for (Id id : listing.namesIn(range)) {
      const Name &name = listing.names[id];
      startsLabel |= name.kind == NameKind::Block && !name.isUse();
      if (name.kind != NameKind::Value || name.isUse())
        continue;
      if (name.role == NameRole::Binding)
        values.bindings.push_back(id);
      else if (listing.isResult(name))
        values.results.push_back(id);
      else if (std::exchange(startsLabel, false) || values.arguments.empty())
        values.arguments.push_back({id});
      else
        values.arguments.back().push_back(id);
    }
  };
  Range rest = listing.ops[op].range;
  for (Id child : listing.childrenOf(op))
    addFrom({std::exchange(rest.begin, listing.ops[child].range.end),
             listing.ops[child].range.begin});
  addFrom(rest);
  return values;
}

namespace {

/// An op with its values, on one side of a comparison.
struct OpSide {
  const Listing &listing;
  Id op;
  const OpValues &values;

  StringRef nameOf(Id value) const {
    return listing.text[listing.names[value].range];
  }
};

/// Gets a printed definition, and the written ones that it stands for.
using Pairing = function_ref<void(Id printed, ArrayRef<Id> written)>;

} // namespace

static void pairResults(const OpSide &written, const OpSide &printed,
                        Pairing pair) {
  ArrayRef<Id> old = written.values.results;
  ArrayRef<Id> own = printed.values.results;
  auto groupsOf = [](const OpSide &side) {
    return llvm::map_to_vector(side.values.results, [&](Id result) {
      return groupSuffix(side.listing, result);
    });
  };
  SmallVector<StringRef> oldGroups = groupsOf(written);
  SmallVector<StringRef> ownGroups = groupsOf(printed);
  if (oldGroups == ownGroups) {
    for (auto [result, model] : llvm::zip_equal(own, old))
      pair(result, model);
  } else if (own.size() == 1 &&
             ownGroups[0] == ":" + std::to_string(old.size()) &&
             llvm::all_of(oldGroups, std::mem_fn(&StringRef::empty))) {
    pair(own[0], old);
  }
}

/// How many of the header's first values are still the same. Where some have
/// come or gone, a loop keeps its variable, and a function that has gained some
/// keeps the others.
static size_t countKeptBindings(const OpSide &written, const OpSide &printed) {
  ArrayRef<Id> old = written.values.bindings;
  ArrayRef<Id> own = printed.values.bindings;
  if (old.size() == own.size())
    return old.size();
  if (mnemonicOf(printed.listing.opName(printed.op)) == "for")
    return 1;
  bool hasGained =
      own.size() > old.size() &&
      llvm::all_of_zip(old, own.take_front(old.size()),
                       [&](Id model, Id binding) {
                         return writtenTypeOf(written.listing, model, 0) ==
                                writtenTypeOf(printed.listing, binding, 0);
                       });
  return hasGained ? old.size() : 0;
}

static bool haveSameArguments(const OpValues &one, const OpValues &other) {
  return std::ranges::equal(one.arguments, other.arguments, {},
                            std::ranges::size, std::ranges::size);
}

/// A lowering keeps the order of an op's values. A pass that rebuilds an op as
/// the same kind often does so to reorder or replace them.
static void narrow(KeptValues &kept, const OpSide &before, const OpSide &after,
                   bool isRebuilt) {
  kept.bindings = std::min(kept.bindings, countKeptBindings(before, after));
  kept.arguments &= haveSameArguments(before.values, after.values);
  StringRef name = after.listing.opName(after.op);
  if (!isRebuilt || name != before.listing.opName(before.op) ||
      mnemonicOf(name) == "func")
    return;
  ArrayRef<Id> results = after.values.results;
  bool hasOneResult =
      results.size() == 1 && groupSuffix(after.listing, results[0]).empty();
  kept.results &= hasOneResult;
  kept.arguments = false;
  // A loop has its variable, and a value for each result.
  size_t certain = mnemonicOf(name) == "for" ? 1 + hasOneResult : 0;
  kept.bindings = std::min(kept.bindings, certain);
}

static void pairValues(const OpSide &written, const OpSide &printed,
                       KeptValues kept, Pairing pair) {
  if (kept.results)
    pairResults(written, printed, pair);
  for (auto [binding, model] :
       llvm::zip(printed.values.bindings,
                 ArrayRef(written.values.bindings)
                     .take_front(std::min(
                         kept.bindings, countKeptBindings(written, printed)))))
    pair(binding, model);
  if (kept.arguments && haveSameArguments(written.values, printed.values))
    for (auto [own, old] :
         llvm::zip_equal(printed.values.arguments, written.values.arguments))
      for (auto [argument, model] : llvm::zip_equal(own, old))
        pair(argument, model);
}

WrittenNames::WrittenNames(const TracedStep &input, const Listing &file)
    : file(&file) {
  const KeyedListing &listing = *input.listing();
  auto inputs = std::make_shared<std::vector<Successor>>();
  successors = {inputs};
  auto stemOf = [](StringRef name) { return name.rtrim("0123456789_"); };
  for (auto [index, link] : llvm::enumerate(input.provenance->ops)) {
    Id op = link.source == noId ? noId : file.opAt(link.source);
    Id printedOp = listing.owner[link.line];
    // An implicit module has the place of the first op.
    if (op == noId || printedOp == noId ||
        mnemonicOf(file.opName(op)) != mnemonicOf(listing.opName(printedOp)))
      continue;
    WrittenOp entry{op, valuesOf(file, op)};
    OpValues printedValues = valuesOf(listing, printedOp);
    OpSide written{file, op, entry.values};
    OpSide printed{listing, printedOp, printedValues};
    size_t known = ownNames.size();
    pairValues(written, printed, {}, [&](Id value, ArrayRef<Id> models) {
      for (Id model : models)
        if (StringRef stem = stemOf(written.nameOf(model));
            stem != "%" && stem != stemOf(printed.nameOf(value)))
          ownNames.insert(model);
    });
    if (ownNames.size() == known)
      continue;
    named[index] = std::move(entry);
    inputs->emplace_back(index, index);
  }
}

/// Where no other value may have the name of a definition.
static Range scopeOf(const Listing &listing, Id definition) {
  const Name &name = listing.names[definition];
  const OpSyntax &op = listing.ops[name.op];
  if (name.role != NameRole::Binding)
    return {listing.isResult(name) ? op.range.end : name.range.begin,
            listing.regions[name.region].range.end};
  bool isBeforeRegions =
      op.firstRegion != noId &&
      name.range.end <= listing.regions[op.firstRegion].range.begin;
  return {name.range.begin, isBeforeRegions
                                ? listing.regions[op.firstRegion].range.end
                                : op.range.end};
}

ValueNames WrittenNames::at(const SourceMap &sources, size_t step) const {
  if (named.empty())
    return ValueNames();
  const KeyedListing &listing = *sources.trace.steps[step].listing();
  ValueNames names;
  NameScopes scopes;
  ArrayRef<OpLink> ops = sources.trace.steps[step].ir->ops();
  for (Successors all = successorsAt(sources, step);
       const Successor &successor : *all) {
    const WrittenOp &entry = named.at(successor.input);
    Id op = listing.owner[ops[successor.op].line];
    OpValues values = valuesOf(listing, op);
    OpSide written{*file, entry.op, entry.values};
    pairValues(written, {listing, op, values}, successor.kept,
               [&](Id value, ArrayRef<Id> models) {
                 auto isFree = [&](Id model) {
                   return ownNames.contains(model) &&
                          scopes.isFree(written.nameOf(model),
                                        scopeOf(listing, value));
                 };
                 if (!llvm::all_of(models, isFree))
                   return;
                 for (Id model : models) {
                   scopes.take(written.nameOf(model), scopeOf(listing, value));
                   names[value].push_back(written.nameOf(model).str());
                 }
               });
  }

  // The printer's own names give way.
  for (auto [id, name] : llvm::enumerate(listing.names)) {
    if (name.kind != NameKind::Value || name.isUse() || names.contains(id))
      continue;
    StringRef printed = listing.text[name.range];
    std::string other = printed.str();
    for (unsigned serial = 1; !scopes.isFree(other, scopeOf(listing, id));)
      other = formatv("{0}.{1}", printed, serial++);
    if (other != printed)
      names[id].push_back(std::move(other));
  }
  return names;
}

WrittenNames::Successors WrittenNames::successorsAt(const SourceMap &sources,
                                                    size_t step) const {
  std::scoped_lock lock(mutex);
  while (successors.size() <= step)
    successors.push_back(
        advance(sources, successors.size(), successors.back()));
  return successors[step];
}

WrittenNames::Successors WrittenNames::advance(const SourceMap &sources,
                                               size_t step,
                                               const Successors &before) {
  ArrayRef<OpLink> links = sources.links()[step]->ops;
  if (links.empty() || before->empty())
    return before;
  const StepIR &input = *sources.trace.steps[step - 1].ir;
  const KeyedListing &old = input.listing();
  const KeyedListing &listing = *sources.trace.steps[step].listing();
  struct Candidate {
    const Successor *earlier = nullptr;
    OpIndex index = noId;
    bool isKept = false;
    bool isDoubtful = false;
  };
  llvm::MapVector<OpIndex, Candidate> candidates;
  for (const Successor &earlier : *before)
    candidates[earlier.op].earlier = &earlier;
  auto oldOp = [&](OpIndex index) {
    return old.owner[input.ops()[index].line];
  };
  auto newOp = [&](OpIndex index) { return listing.owner[links[index].line]; };

  for (auto [index, link] : llvm::enumerate(links)) {
    auto *found =
        link.source == noId ? candidates.end() : candidates.find(link.source);
    Id op = newOp(index);
    if (found == candidates.end() || op == noId)
      continue;
    Candidate &candidate = found->second;
    bool isAlike = mnemonicOf(listing.opName(op)) ==
                   mnemonicOf(old.opName(oldOp(link.source)));
    if (link.origin == Origin::Kept)
      candidate = {candidate.earlier, static_cast<OpIndex>(index), true};
    else if (candidate.index == noId && isAlike &&
             link.origin == Origin::Created)
      candidate.index = index;
    else if (candidate.index != noId && !candidate.isKept)
      candidate.isDoubtful |=
          isAlike || op >= listing.ops[newOp(candidate.index)].nestedEnd;
  }

  auto after = std::make_shared<std::vector<Successor>>();
  for (auto [source, candidate] : candidates) {
    if (candidate.index == noId || candidate.isDoubtful)
      continue;
    Successor &next = after->emplace_back(*candidate.earlier);
    next.op = candidate.index;
    Id op = newOp(next.op);
    if (!candidate.isKept || listing.ops[op].firstRegion != noId)
      narrow(next.kept, {old, oldOp(source), valuesOf(old, oldOp(source))},
             {listing, op, valuesOf(listing, op)}, !candidate.isKept);
  }
  return after;
}

std::string writtenNameOf(const SourceMap &sources, const Listing &file,
                          OpAt op, StringRef name) {
  Provenance across = linkAcross(sources.links(), 0, op.step);
  OpIndex root = across.ops.empty() ? op.op : across.ops[op.op].source;
  if (root == noId || sources.lacksSourceText())
    return "";
  Offset place = sources.links().front()->ops[root].source;
  const KeyedListing &listing = *sources.trace.steps[op.step].listing();
  Id writtenOp = place == noId ? noId : file.opAt(place);
  Id printedOp = listing.owner[sources.printedLineOf(op)];
  if (writtenOp == noId || printedOp == noId ||
      mnemonicOf(file.opName(writtenOp)) !=
          mnemonicOf(listing.opName(printedOp)))
    return "";
  // Of several ops that were made from one, none is known to have its value.
  if (!across.ops.empty() && across.ops[op.op].origin != Origin::Kept)
    for (auto [index, link] : llvm::enumerate(across.ops))
      if (link.source == root && index != op.op &&
          sources.nameOf({op.step, static_cast<OpIndex>(index)}) ==
              sources.nameOf(op))
        return "";

  OpValues writtenValues = valuesOf(file, writtenOp);
  OpValues printedValues = valuesOf(listing, printedOp);
  OpSide written{file, writtenOp, writtenValues};
  OpSide printed{listing, printedOp, printedValues};
  StringRef group = name.split('#').first;
  StringRef suffix = name.drop_front(group.size());
  unsigned result = 0;
  suffix.substr(1).getAsInteger(10, result);
  std::string found;
  KeptValues kept;
  narrow(kept, written, printed,
         !across.ops.empty() && across.ops[op.op].origin != Origin::Kept);
  pairValues(written, printed, kept, [&](Id value, ArrayRef<Id> models) {
    if (printed.nameOf(value) == group)
      found = models.size() == 1 ? (written.nameOf(models[0]) + suffix).str()
                                 : written.nameOf(models[result]).str();
  });
  return found;
}

} // namespace lens
