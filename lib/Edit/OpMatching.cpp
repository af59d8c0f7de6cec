#include "lib/Edit/OpMatching.h"
#include "lib/Diff/Align.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

namespace lens {

/// A hash of the item's own text, without indentation and the names of values.
static Key shapeOf(const OpTree &tree, Id id) {
  const Item &item = tree[id];
  const Listing &listing = tree.listing;
  Key key = llvm::hash_combine(tree.fullNameOf(id), item.resultCount,
                               item.uses.size(), item.arguments.size(),
                               item.bodies.size());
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

namespace {

/// Many items may have one origin. This chooses the one that takes its place.
class Matcher {
public:
  Matcher(const OpTree &before, const OpTree &after, ArrayRef<Id> origins)
      : before(before), after(after), matches(after.items.size()),
        isTaken(before.items.size()) {
    std::vector<Id> itemOf(before.listing.ops.size(), noId);
    for (Id id : before.ids()) {
      oldShapes.push_back(shapeOf(before, id));
      if (!before[id].isLabel())
        itemOf[before[id].op] = id;
    }
    for (Id id : after.ids()) {
      shapes.push_back(shapeOf(after, id));
      if (!after[id].isLabel() && origins[after[id].op] != noId)
        matches[id].origin = itemOf[origins[after[id].op]];
    }
  }

  std::vector<ItemMatch> run() && {
    link(OpTree::root, OpTree::root);
    matchSymbols(OpTree::root, OpTree::root);
    matchOrigins(/*needsSameShape=*/true);
    matchOrigins(/*needsSameShape=*/false);
    matchReplacements();
    matchLabels();
    return std::move(matches);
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
      matches[id].similarity = Similarity::Identical;
    });
  }

  void matchOrigins(bool needsSameShape) {
    for (Id id : after.ids())
      if (Id origin = matches[id].origin;
          isNew(id) && origin != noId && !isTaken[origin] &&
          (needsSameShape ? oldShapes[origin] == shapes[id]
                          : before.fullNameOf(origin) == after.fullNameOf(id)))
        link(origin, id);
  }

  /// Of the ops that were made from one, its place goes to the first that has
  /// regions as it did, or else to the last with as many results.
  void matchReplacements() {
    std::vector<Id> best(before.items.size(), noId);
    for (Id id : after.ids()) {
      Id origin = matches[id].origin;
      if (!isNew(id) || origin == noId || isTaken[origin] ||
          matches[after[id].parent].origin == origin ||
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
      Id source = isNew(id) ? matches[id].origin : matches[id].before;
      if (labels[id] == noId || !isNew(labels[id]) || source == noId)
        continue;
      if (Id label = oldLabels[source];
          label != noId && !isTaken[label] &&
          before[label].parent == matches[after[id].parent].before)
        link(label, labels[id]);
    }
  }

  bool isNew(Id id) const { return matches[id].before == noId; }

  void link(Id oldId, Id id) {
    isTaken[oldId] = true;
    matches[id].before = oldId;
    matches[id].similarity = oldShapes[oldId] == shapes[id]
                                 ? Similarity::SameText
                                 : Similarity::Changed;
  }

  const OpTree &before;
  const OpTree &after;
  /// By item, from the root's.
  std::vector<Key> oldShapes = {0};
  std::vector<Key> shapes = {0};
  std::vector<ItemMatch> matches;
  std::vector<bool> isTaken;
};

} // namespace

std::vector<ItemMatch> matchOps(const OpTree &before, const OpTree &after,
                                ArrayRef<Id> origins) {
  return Matcher(before, after, origins).run();
}

} // namespace lens
