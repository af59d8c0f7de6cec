#include "lib/Edit/OpTree.h"
#include "lib/Navigation/References.h"

namespace lens {
namespace {

class TreeBuilder {
public:
  explicit TreeBuilder(OpTree &tree)
      : tree(tree), listing(tree.listing), regionsOf(listing.ops.size()),
        blocksOf(listing.regions.size()), opsOf(listing.blocks.size()),
        definitionOf(listing.names.size(), noId) {
    for (auto [id, region] : llvm::enumerate(listing.regions))
      if (region.op != noId)
        regionsOf[region.op].push_back(id);
    for (auto [id, block] : llvm::enumerate(listing.blocks))
      blocksOf[block.region].push_back(id);
    for (auto [id, op] : llvm::enumerate(listing.ops))
      opsOf[op.block].push_back(id);
  }

  void run(Id region) {
    tree.items.emplace_back();
    addBody(OpTree::root, region);
    tree.items[OpTree::root].nestedEnd = tree.items.size();
    for (Id item : tree.ids())
      forEachOwnName(item, [&](Id name) { addDefinition(item, name); });
    for (Id item : tree.ids())
      forEachOwnName(item, [&](Id name) { addUse(item, name); });
  }

private:
  void addBody(Id parent, Id region) {
    Range range = listing.regions[region].range;
    if (listing.regions[region].op != noId)
      range = {range.begin + 1, std::max(range.begin + 1, range.end - 1)};
    tree.items[parent].bodies.push_back({range, {}});
    for (Id block : blocksOf[region]) {
      Range header = listing.blocks[block].header;
      if (block != blocksOf[region].front())
        addItem(parent, header, noId);
      else if (!header.empty() && parent != OpTree::root)
        tree.items[parent].bodies.back().range.begin = header.end;
      for (Id op : opsOf[block])
        addItem(parent, listing.ops[op].range, op);
    }
  }

  void addItem(Id parent, Range range, Id op) {
    Id id = tree.items.size();
    Item &item = tree.items.emplace_back();
    std::vector<Body> &bodies = tree.items[parent].bodies;
    item.range = range;
    item.op = op;
    item.parent = parent;
    item.body = bodies.size() - 1;
    item.position = bodies.back().items.size();
    bodies.back().items.push_back(id);
    if (op != noId)
      for (Id region : regionsOf[op])
        addBody(id, region);
    tree.items[id].nestedEnd = tree.items.size();
  }

  void forEachOwnName(Id id, function_ref<void(Id)> visit) const {
    const Item &item = tree[id];
    for (unsigned piece = 0; piece <= item.bodies.size(); ++piece)
      for (Id name : listing.namesIn(item.piece(piece)))
        if (listing.names[name].kind == NameKind::Value ||
            listing.names[name].kind == NameKind::Block)
          visit(name);
  }

  void addDefinition(Id id, Id nameId) {
    Item &item = tree.items[id];
    const Name &name = listing.names[nameId];
    bool isLabel = name.kind == NameKind::Block;
    if (name.isUse() || (isLabel && !item.isLabel()))
      return;
    Range around = tree[item.parent].bodies[item.body].range;
    Definition definition{
        listing.text[name.range], 0, 1, {name.range.begin, around.end}, id};
    Mention mention{name.range, static_cast<Id>(tree.definitions.size())};
    definitionOf[nameId] = mention.definition;

    bool isResult = isLabel;
    if (isLabel) {
      // Labels clash only within one region.
      definition.scope = {around.begin, around.begin + 1};
    } else if (!item.isLabel() &&
               name.range.end <= listing.ops[item.op].name.begin) {
      // An op's regions may reuse the names of its results.
      isResult = true;
      definition.scope.begin = item.range.end;
      StringRef rest = listing.text[{name.range.end, item.range.end}].ltrim();
      if (rest.consume_front(":"))
        definition.groupSize = groupSizeIn(rest.ltrim());
    } else if (!item.isLabel()) {
      auto body = llvm::find_if(item.bodies, [&](const Body &candidate) {
        return candidate.range.begin >= name.range.end;
      });
      definition.scope.end =
          body == item.bodies.end() ? item.range.end : body->range.end;
    }
    (isResult ? static_cast<llvm::SmallVectorImpl<Mention> &>(item.results)
              : item.arguments)
        .push_back(mention);
    item.resultCount += isResult ? definition.groupSize : 0;
    for (; definition.index < definition.groupSize; ++definition.index)
      tree.definitions.push_back(definition);
  }

  void addUse(Id id, Id nameId) {
    const Name &name = listing.names[nameId];
    if (!name.isUse())
      return;
    Mention use{name.range, noId};
    use.range.end += listing.resultSuffix(name).size();
    unsigned index = resultNumber(listing, nameId);
    if (Id first =
            name.definition == noId ? noId : definitionOf[name.definition];
        first != noId && index < tree.definitions[first].groupSize) {
      use.definition = first + index;
      Offset &begin = tree.definitions[first].scope.begin;
      if (name.kind == NameKind::Value)
        begin = std::min(begin, use.range.begin);
    }
    tree.items[id].uses.push_back(use);
  }

  /// Each result takes memory, and text that MLIR has not seen may claim
  /// billions.
  static unsigned groupSizeIn(StringRef text) {
    uint16_t count = 0;
    text.consumeInteger(10, count);
    return std::max<unsigned>(count, 1);
  }

  OpTree &tree;
  const Listing &listing;
  std::vector<SmallVector<Id, 1>> regionsOf;
  std::vector<SmallVector<Id, 1>> blocksOf;
  std::vector<SmallVector<Id, 2>> opsOf;
  std::vector<Id> definitionOf;
};

} // namespace

Range Item::piece(unsigned index) const {
  return {index == 0 ? range.begin : bodies[index - 1].range.end,
          index == bodies.size() ? range.end : bodies[index].range.begin};
}

OpTree::OpTree(const Listing &listing, Id region) : listing(listing) {
  TreeBuilder(*this).run(region);
}

ArrayRef<Id> OpTree::siblingsOf(Id item) const {
  return items[items[item].parent].bodies[items[item].body].items;
}

OpKind OpTree::kindOf(Id item) const {
  if (item == root)
    return OpKind::Container;
  return items[item].isLabel() ? OpKind::Plain
                               : listing.ops[items[item].op].kind;
}

StringRef OpTree::symbolOf(Id item) const {
  return items[item].isLabel() ? "" : listing.symbolOf(items[item].op);
}

StringRef OpTree::nameOf(Id item) const {
  return items[item].isLabel() ? "" : listing.opName(items[item].op);
}

std::string OpTree::fullNameOf(Id item) const {
  StringRef name = nameOf(item);
  if (name.empty() || name.contains('.') || isGeneric(item))
    return name.str();
  StringRef around = nameOf(items[item].parent);
  StringRef dialect =
      around.contains('.') ? around.split('.').first : "builtin";
  return (dialect + "." + name).str();
}

bool OpTree::isGeneric(Id item) const {
  return !items[item].isLabel() && listing.isGeneric(items[item].op);
}

Id OpTree::memberAround(Id item) const {
  Id member = item;
  for (; item != root; item = items[item].parent)
    if (kindOf(item) != OpKind::Container)
      member = item;
  return member;
}

} // namespace lens
