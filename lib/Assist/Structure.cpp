#include "lib/Assist/Structure.h"
#include "llvm/ADT/SetVector.h"
#include <set>

namespace lens {
namespace {

/// The blocks of one region.
class Blocks {
public:
  Blocks(const Listing &listing, Id region) : listing(listing) {
    Range range = listing.regions[region].range;
    auto block =
        llvm::partition_point(listing.blocks, [&](const BlockSyntax &other) {
          return other.header.begin < range.begin;
        });
    for (; block != listing.blocks.end() && range.contains(block->header.begin);
         ++block)
      if (block->region == region)
        headers.push_back(block->header);
  }

  BlockPlace around(Id name) const {
    auto next = std::ranges::upper_bound(
        headers, listing.names[name].range.begin, {}, &Range::begin);
    if (next == headers.begin())
      return {};
    Range header = *std::prev(next);
    return {
        static_cast<unsigned>(next - headers.begin() - 1),
        header.empty()
            ? ""
            : listing.text[listing.names[listing.nameAt(header.begin)].range]};
  }

private:
  const Listing &listing;
  std::vector<Range> headers;
};

} // namespace

BlockPlace blockOfName(const Listing &listing, Id name) {
  return Blocks(listing, listing.names[name].region).around(name);
}

Branches branchesOf(const Listing &listing, Id label) {
  Id region = listing.names[label].region;
  Blocks blocks(listing, region);
  BlockPlace own = blocks.around(label);
  std::set<BlockPlace> predecessors;
  std::set<BlockPlace> successors;
  for (Id id : listing.namesIn(listing.regions[region].range)) {
    const Name &use = listing.names[id];
    if (use.kind != NameKind::Block || !use.isUse() || use.region != region ||
        use.definition == noId)
      continue;
    if (use.definition == label)
      predecessors.insert(blocks.around(id));
    if (blocks.around(id) == own)
      successors.insert(blocks.around(use.definition));
  }
  return {{predecessors.begin(), predecessors.end()},
          {successors.begin(), successors.end()}};
}

Range placeOfOp(const Listing &listing, Id op) {
  Range name = listing.ops[op].name;
  bool isQuoted = listing.text.str().take_front(name.begin).ends_with("\"");
  return {name.begin - isQuoted, name.end};
}

Slice sliceOfAlias(const Listing &listing, Id declaration) {
  llvm::SetVector<Id> needed;
  needed.insert(declaration);
  for (size_t next = 0; next < needed.size(); ++next)
    for (Id id : listing.namesIn(listing.ops[needed[next]].range))
      if (const Name &name = listing.names[id];
          name.kind == NameKind::Alias && name.definition != noId)
        needed.insert(listing.names[name.definition].op);

  auto declarations = needed.takeVector();
  llvm::sort(declarations);
  Slice slice;
  for (Id op : declarations) {
    Range range = listing.ops[op].range;
    slice.pieces.push_back({range, static_cast<Offset>(slice.text.size())});
    slice.text += listing.text[range];
    slice.text += '\n';
  }
  return slice;
}

} // namespace lens
