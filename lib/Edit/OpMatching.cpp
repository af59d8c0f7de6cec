#include "lib/Edit/OpMatching.h"
#include "lib/Diff/Align.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

namespace lens {
namespace {

/// Three keys for each item, from strict to loose.
struct Keys {
  explicit Keys(const OpTree &tree);

  /// The shape, and the lineage of the operands.
  std::vector<Key> lineage;
  /// The item's own text, without indentation and names.
  std::vector<Key> shape;
  std::vector<Key> name;
};

} // namespace

static Key shapeOf(const OpTree &tree, Id id, Key name) {
  const Item &item = tree[id];
  const Listing &listing = tree.listing;
  Key key = llvm::hash_combine(name, item.resultCount, item.uses.size(),
                               item.arguments.size(), item.bodies.size());
  auto addText = [&](Range range) {
    for (StringRef line : llvm::split(listing.text[range], '\n'))
      key = llvm::hash_combine(key, llvm::xxh3_64bits(line.ltrim()));
  };
  auto mentions = llvm::to_vector(item.uses);
  llvm::append_range(mentions, item.arguments);
  std::ranges::sort(mentions, {}, &Mention::range);

  ArrayRef<Mention> rest = mentions;
  for (unsigned index = 0; index <= item.bodies.size(); ++index) {
    Range piece = item.piece(index);
    if (index == 0 && !item.isLabel())
      piece.begin = listing.ops[item.op].name.end;
    else if (index == 0 && !item.results.empty())
      piece.begin = item.results[0].range.end;
    for (; !rest.empty() && rest[0].range.begin < piece.end;
         rest = rest.drop_front()) {
      addText(
          {std::min(piece.begin, rest[0].range.begin), rest[0].range.begin});
      piece.begin = rest[0].range.end;
    }
    addText(piece);
  }
  return key;
}

Keys::Keys(const OpTree &tree)
    : lineage(tree.items.size()), shape(lineage), name(lineage) {
  std::vector<Key> ofValue(tree.definitions.size());
  for (Id id : tree.ids()) {
    const Item &item = tree[id];
    name[id] = llvm::xxh3_64bits(tree.fullNameOf(id));
    lineage[id] = shape[id] = shapeOf(tree, id, name[id]);
    for (const Mention &use : item.uses)
      if (use.definition != noId)
        lineage[id] = llvm::hash_combine(lineage[id], ofValue[use.definition]);
    for (unsigned index : llvm::seq(item.resultCount))
      ofValue[item.result(index)] = llvm::hash_combine(lineage[id], index);
    for (auto [index, argument] : llvm::enumerate(item.arguments))
      ofValue[argument.definition] = llvm::hash_combine(lineage[id], ~index);
  }
}

namespace {

/// Links items by the surest evidence first.
class Matcher {
public:
  Matcher(const OpTree &before, const OpTree &after, ArrayRef<Id> origins)
      : before(before), after(after), old(before), current(after),
        counterparts(after.items.size()), isTaken(before.items.size()) {
    std::vector<Id> itemOf(before.listing.ops.size(), noId);
    for (Id id : before.ids())
      if (!before[id].isLabel())
        itemOf[before[id].op] = id;
    for (Id id : after.ids())
      if (!after[id].isLabel() && origins[after[id].op] != noId)
        counterparts[id].origin = itemOf[origins[after[id].op]];
  }

  std::vector<Counterpart> run() && {
    link(OpTree::root, OpTree::root);
    matchSymbols(OpTree::root, OpTree::root);
    matchOrigins(old.shape, current.shape);
    matchOrigins(old.name, current.name);
    matchInOrder();
    matchMoved();
    matchReplacements();
    matchLabels();
    return std::move(counterparts);
  }

private:
  /// Visits the members of a container, each with a key that is its alone.
  static void forEachSymbol(const OpTree &tree, Id container,
                            function_ref<void(Id, std::string)> visit) {
    unsigned unnamed = 0;
    for (const Body &body : tree[container].bodies)
      for (Id id : body.items)
        if (StringRef symbol = tree.symbolOf(id); !symbol.empty())
          visit(id, "@" + symbol.str());
        else if (tree.kindOf(id) == OpKind::Container)
          visit(id, std::to_string(unnamed++));
  }

  void matchSymbols(Id oldContainer, Id container) {
    llvm::StringMap<Id> members;
    forEachSymbol(before, oldContainer, [&](Id id, const std::string &key) {
      members.try_emplace(key, id);
    });
    forEachSymbol(after, container, [&](Id id, const std::string &key) {
      Id match = members.lookup(key);
      if (match == OpTree::root || isTaken[match])
        return;
      link(match, id);
      if (after.kindOf(id) == OpKind::Container)
        return matchSymbols(match, id);
      if (after.kindOf(id) != OpKind::Function ||
          before.listing.text[before[match].range] !=
              after.listing.text[after[id].range])
        return;
      for (Id nested : llvm::seq(id, after[id].nestedEnd))
        link(match + nested - id, nested);
      counterparts[id].kinship = Kinship::Identical;
    });
  }

  void matchOrigins(ArrayRef<Key> oldKeys, ArrayRef<Key> keys) {
    for (Id id : after.ids())
      if (Id origin = counterparts[id].origin; isNew(id) && origin != noId &&
                                               !isTaken[origin] &&
                                               oldKeys[origin] == keys[id])
        link(origin, id);
  }

  /// Constants lose their locations as they are hoisted and merged.
  bool mayMatchByText(Id id) const {
    return isNew(id) && !after[id].isLabel() &&
           (counterparts[id].origin == noId || after[id].uses.empty());
  }

  void matchInOrder() {
    Keys left = old, right = current;
    auto fix = [](Keys &keys, Id id, Key key) {
      keys.lineage[id] = keys.shape[id] = keys.name[id] = key;
    };
    for (Id id : before.ids())
      if (isTaken[id])
        fix(left, id, id);
    for (Id id : after.ids()) {
      Key unique = before.items.size() + id;
      if (!mayMatchByText(id))
        fix(right, id, isNew(id) ? unique : counterparts[id].before);
      else if (after[id].uses.empty() && after[id].bodies.empty())
        right.name[id] = unique;
    }
    for (Match match : align({{left.lineage, right.lineage},
                              {left.shape, right.shape},
                              {left.name, right.name}}))
      if (isNew(match.after) && !isTaken[match.before])
        link(match.before, match.after);
  }

  void matchMoved() {
    auto scopeOf = [](const OpTree &tree, Id id) {
      Id member = tree.memberAround(id);
      return member == id ? tree[id].parent : member;
    };
    DenseMap<std::pair<Id, Key>, SmallVector<Id, 1>> left;
    for (Id id : llvm::reverse(before.ids()))
      if (!isTaken[id])
        left[{scopeOf(before, id), old.lineage[id]}].push_back(id);
    for (Id id : after.ids()) {
      if (!mayMatchByText(id))
        continue;
      auto found = left.find(
          {counterparts[scopeOf(after, id)].before, current.lineage[id]});
      if (found != left.end() && !found->second.empty())
        link(found->second.pop_back_val(), id);
    }
  }

  /// Of the ops that were made from one, its place goes to the first that has
  /// regions as it did, or else to the last with as many results.
  void matchReplacements() {
    std::vector<Id> best(before.items.size(), noId);
    for (Id id : after.ids()) {
      Id origin = counterparts[id].origin;
      if (!isNew(id) || origin == noId || isTaken[origin] ||
          counterparts[after[id].parent].origin == origin ||
          mnemonicOf(after.nameOf(id)) == "unrealized_conversion_cast")
        continue;
      const Item &replaced = before[origin];
      if (replaced.bodies.empty()
              ? replaced.resultCount == after[id].resultCount
              : best[origin] == noId && !after[id].bodies.empty())
        best[origin] = id;
    }
    for (Id id : before.ids())
      if (best[id] != noId)
        link(id, best[id]);
  }

  /// A block is the one that its first old op was in.
  void matchLabels() {
    auto labelsOf = [](const OpTree &tree) {
      std::vector<Id> labels(tree.items.size(), noId);
      for (Id id : tree.ids())
        if (tree[id].isLabel())
          labels[id] = id;
        else if (tree[id].position > 0)
          labels[id] = labels[tree.siblingsOf(id)[tree[id].position - 1]];
      return labels;
    };
    std::vector<Id> oldLabels = labelsOf(before), labels = labelsOf(after);
    for (Id id : after.ids()) {
      Id source = isNew(id) ? counterparts[id].origin : counterparts[id].before;
      if (labels[id] == noId || !isNew(labels[id]) || source == noId)
        continue;
      if (Id label = oldLabels[source];
          label != noId && !isTaken[label] &&
          before[label].parent == counterparts[after[id].parent].before)
        link(label, labels[id]);
    }
  }

  bool isNew(Id id) const { return counterparts[id].before == noId; }

  void link(Id oldId, Id id) {
    isTaken[oldId] = true;
    counterparts[id].before = oldId;
    counterparts[id].kinship = old.shape[oldId] == current.shape[id]
                                   ? Kinship::Alike
                                   : Kinship::Changed;
  }

  const OpTree &before;
  const OpTree &after;
  Keys old;
  Keys current;
  std::vector<Counterpart> counterparts;
  std::vector<bool> isTaken;
};

} // namespace

std::vector<Counterpart> matchOps(const OpTree &before, const OpTree &after,
                                  ArrayRef<Id> origins) {
  return Matcher(before, after, origins).run();
}

} // namespace lens
