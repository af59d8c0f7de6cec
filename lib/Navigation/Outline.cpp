#include "lib/Navigation/Outline.h"
#include "lib/Support/Strings.h"

namespace lens {

constexpr size_t maxNameBytes = 1000;

static std::optional<OutlineEntry> entryFor(const Listing &listing, Id op) {
  using enum OutlineEntry::Kind;
  const OpSyntax &syntax = listing.ops[op];
  if (syntax.symbol != noId) {
    StringRef name = listing.symbolOf(op);
    if (name.trim().empty())
      name = listing.text[listing.names[syntax.symbol].range];
    return OutlineEntry{abbreviate(name, maxNameBytes),
                        syntax.kind == OpKind::Function ? Function
                                                        : OtherSymbol,
                        syntax.range,
                        syntax.name,
                        {}};
  }
  if (syntax.kind != OpKind::Container)
    return std::nullopt;
  StringRef name = listing.opName(op);
  return OutlineEntry{
      formatv("<{0}>", name == "module" ? "builtin.module" : name),
      Group,
      syntax.range,
      syntax.name,
      {}};
}

static std::vector<OutlineEntry> outlineOps(const Listing &listing, Id first,
                                            Id end, unsigned depth) {
  std::vector<OutlineEntry> entries;
  for (Id op = first; op < end;) {
    std::optional<OutlineEntry> entry = entryFor(listing, op);
    Id next = op + 1;
    if (entry && depth < maxOutlineDepth) {
      next = listing.ops[op].nestedEnd;
      entry->children = outlineOps(listing, op + 1, next, depth + 1);
    }
    if (entry)
      entries.push_back(std::move(*entry));
    op = next;
  }
  return entries;
}

std::vector<OutlineEntry> buildOutline(const Listing &listing) {
  if (listing.chunks.size() == 1)
    return outlineOps(listing, 0, listing.ops.size(), 1);
  std::vector<OutlineEntry> entries;
  for (auto [index, chunk] : llvm::enumerate(listing.chunks))
    entries.push_back({formatv("<file-split-{0}>", index),
                       OutlineEntry::Kind::Group,
                       chunk.range,
                       {chunk.range.begin, chunk.range.begin},
                       outlineOps(listing, chunk.firstOp, chunk.endOp, 2)});
  return entries;
}

} // namespace lens
