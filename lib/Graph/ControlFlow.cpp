#include "lib/Graph/ControlFlow.h"
#include "lib/Graph/Dot.h"
#include "lib/Support/Strings.h"

namespace lens {

constexpr size_t maxOpsPerBlock = 8;

static Id countBlocksBefore(const Listing &listing, Offset offset) {
  return llvm::partition_point(listing.blocks,
                               [&](const BlockSyntax &block) {
                                 return block.header.begin < offset;
                               }) -
         listing.blocks.begin();
}

llvm::iota_range<Id> blocksIn(const Listing &listing, Id function) {
  Range range = listing.ops[function].range;
  return llvm::seq(countBlocksBefore(listing, range.begin + 1),
                   countBlocksBefore(listing, range.end));
}

static std::vector<Id> opsIn(const Listing &listing, Id block) {
  std::vector<Id> ops;
  Id op = std::ranges::lower_bound(
              listing.ops, listing.blocks[block].header.end, {},
              [](const OpSyntax &syntax) { return syntax.range.begin; }) -
          listing.ops.begin();
  for (; op < listing.ops.size() && listing.ops[op].block == block;
       op = listing.ops[op].nestedEnd)
    ops.push_back(op);
  return ops;
}

static std::string firstLineOf(const Listing &listing, Range range) {
  return listing.text[range].take_front(200).split('\n').first.rtrim().str();
}

static std::string blockNode(Id block) {
  return "block" + std::to_string(block);
}

static void drawBlock(const Listing &listing, Id block, ArrayRef<Id> ops,
                      DotWriter &dot) {
  const BlockSyntax &syntax = listing.blocks[block];
  StringRef parent = listing.opName(listing.regions[syntax.region].op);
  std::vector<std::string> lines = {syntax.header.empty()
                                        ? parent.str() + ":"
                                        : firstLineOf(listing, syntax.header)};
  auto addLines = [&](ArrayRef<Id> shown) {
    for (Id op : shown)
      lines.push_back("  " + firstLineOf(listing, listing.ops[op].range));
  };
  if (ops.size() <= maxOpsPerBlock + 1) {
    addLines(ops);
  } else {
    addLines(ops.take_front(maxOpsPerBlock - 2));
    lines.push_back("  … " + countOf(ops.size() - maxOpsPerBlock, "more op"));
    addLines(ops.take_back(2));
  }
  dot.node(blockNode(block), NodeKind::Block, lines, countOf(ops.size(), "op"));
}

std::string drawControlFlow(const Listing &listing,
                            llvm::iota_range<Id> blocks) {
  DotWriter dot;
  auto isShown = [&](Id block) {
    return *blocks.begin() <= block && block < *blocks.end();
  };
  for (Id block : blocks) {
    std::vector<Id> ops = opsIn(listing, block);
    drawBlock(listing, block, ops, dot);

    const RegionSyntax &region = listing.regions[listing.blocks[block].region];
    Id outer = listing.ops[region.op].block;
    if (isShown(outer) &&
        countBlocksBefore(listing, region.range.begin + 1) == block)
      dot.edge(blockNode(outer), blockNode(block), EdgeKind::Dashed);
    if (ops.empty())
      continue;

    for (Id id : listing.namesIn(listing.ops[ops.back()].range)) {
      const Name &name = listing.names[id];
      if (name.kind != NameKind::Block || !name.isUse() ||
          name.op != ops.back() || name.definition == noId)
        continue;
      Id successor = countBlocksBefore(
          listing, listing.names[name.definition].range.begin);
      if (!isShown(successor))
        dot.node(blockNode(successor), NodeKind::Outside,
                 listing.text[name.range].str(), "On another page");
      dot.edge(blockNode(block), blockNode(successor));
    }
  }
  return dot.finish();
}

} // namespace lens
