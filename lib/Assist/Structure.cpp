#include "lib/Assist/Structure.h"
#include "lib/Syntax/Lexer.h"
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

  BlockPlace around(Offset offset) const {
    auto next = std::ranges::upper_bound(headers, offset, {}, &Range::begin);
    unsigned number = std::max<ptrdiff_t>(next - headers.begin(), 1) - 1;
    if (headers.empty())
      return {};
    return {number,
            listing.text[Lexer(listing.text, headers[number]).next().range]};
  }

private:
  const Listing &listing;
  std::vector<Range> headers;
};

} // namespace

BlockPlace blockAt(const Listing &listing, Id region, Offset offset) {
  return Blocks(listing, region).around(offset);
}

Branches branchesOf(const Listing &listing, Id region, BlockPlace block) {
  Blocks blocks(listing, region);
  std::set<BlockPlace> predecessors;
  std::set<BlockPlace> successors;
  for (Id id : listing.namesIn(listing.regions[region].range)) {
    const Name &use = listing.names[id];
    if (use.kind != NameKind::Block || !use.isUse() || use.region != region ||
        use.definition == noId)
      continue;
    BlockPlace from = blocks.around(use.range.begin);
    BlockPlace to = blocks.around(listing.names[use.definition].range.begin);
    if (to == block)
      predecessors.insert(from);
    if (from == block)
      successors.insert(to);
  }
  return {{predecessors.begin(), predecessors.end()},
          {successors.begin(), successors.end()}};
}

Range placeOfOp(const Listing &listing, Id op) {
  Range name = listing.ops[op].name;
  bool isQuoted = listing.isGeneric(op);
  bool isClosed =
      isQuoted && listing.text.str().substr(name.end).starts_with("\"");
  return {name.begin - isQuoted, name.end + isClosed};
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
