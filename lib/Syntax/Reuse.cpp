#include "lib/Syntax/Reuse.h"

namespace lens {

Reuse::Reuse(const Listing *earlier, Listing &current)
    : earlier(earlier), current(current) {
  if (!earlier)
    return;
  change = findChange(earlier->text, current.text);
  ahead = earlier->reusableFunctions;

  auto reserve = [](auto &items, const auto &old) {
    items.reserve(old.size() + (old.size() / 64) + 256);
  };
  reserve(current.ops, earlier->ops);
  reserve(current.regions, earlier->regions);
  reserve(current.blocks, earlier->blocks);
  reserve(current.names, earlier->names);
}

bool Reuse::takeOver(Offset offset, Offset chunkEnd, Id block, unsigned depth) {
  auto [removed, inserted] = change;
  if (inserted.contains(offset))
    return false;
  // Offsets and ids move by sums that may wrap around.
  Offset shift = offset < inserted.begin ? 0 : inserted.end - removed.end;
  auto startOf = [&](const ReusableFunction &function) {
    return earlier->ops[function.begin.op].range.begin;
  };
  ahead = ahead.drop_while([&](const ReusableFunction &function) {
    return startOf(function) < offset - shift;
  });
  if (ahead.empty() || startOf(ahead[0]) != offset - shift ||
      ahead[0].depth != depth)
    return false;

  Range read = ahead[0].read;
  Offset readEnd = std::min(
      read.end, earlier->chunks[earlier->chunkAt(offset - shift)].range.end);
  bool isUntouched = offset < inserted.begin ? readEnd <= removed.begin
                                             : removed.end < read.begin;
  if (!isUntouched || readEnd + shift != std::min(read.end + shift, chunkEnd))
    return false;
  copy(ahead[0], shift, block);
  return true;
}

/// Appends a run of `from` to `to`, and gives the copies.
template <typename Item>
static llvm::MutableArrayRef<Item> appendRun(std::vector<Item> &to,
                                             const std::vector<Item> &from,
                                             Id begin, Id end) {
  to.insert(to.end(), from.begin() + begin, from.begin() + end);
  return llvm::MutableArrayRef(to).take_back(end - begin);
}

void Reuse::copy(const ReusableFunction &function, Offset shift, Id block) {
  const IndexPlace begin = function.begin;
  const IndexPlace end = function.end;
  const IndexPlace start = current.endPlace();
  const Id region = current.blocks[block].region;

  auto move = [shift](Range &range) {
    range = {range.begin + shift, range.end + shift};
  };
  // Gives `outside` for what is not part of the function.
  auto renumber = [=](Id &id, Id IndexPlace::*kind, Id outside = noId) {
    Id inFunction = id - begin.*kind;
    id = inFunction < end.*kind - begin.*kind ? start.*kind + inFunction
                                              : outside;
  };

  for (OpSyntax &op : appendRun(current.ops, earlier->ops, begin.op, end.op)) {
    move(op.range);
    move(op.name);
    renumber(op.parent, &IndexPlace::op, current.regions[region].op);
    renumber(op.block, &IndexPlace::block, block);
    renumber(op.firstRegion, &IndexPlace::region);
    renumber(op.symbol, &IndexPlace::name);
    op.nestedEnd += start.op - begin.op;
  }
  for (RegionSyntax &copy :
       appendRun(current.regions, earlier->regions, begin.region, end.region)) {
    move(copy.range);
    renumber(copy.op, &IndexPlace::op);
  }
  for (BlockSyntax &copy :
       appendRun(current.blocks, earlier->blocks, begin.block, end.block)) {
    move(copy.header);
    renumber(copy.region, &IndexPlace::region);
  }
  for (Name &name :
       appendRun(current.names, earlier->names, begin.name, end.name)) {
    move(name.range);
    renumber(name.op, &IndexPlace::op);
    renumber(name.region, &IndexPlace::region, region);
    renumber(name.definition, &IndexPlace::name);
  }
  for (const auto &[name, spelling] :
       llvm::make_range(earlier->unescapedSymbols.lower_bound(begin.name),
                        earlier->unescapedSymbols.lower_bound(end.name)))
    current.unescapedSymbols[name - begin.name + start.name] = spelling;

  current.reusableFunctions.push_back({start, current.endPlace(), function.read,
                                       function.lastToken + shift,
                                       function.depth, /*isReused=*/true});
  move(current.reusableFunctions.back().read);
}

} // namespace lens
