#include "lib/Syntax/Listing.h"
#include "lib/Syntax/Indexer.h"
#include "lib/Syntax/Resolver.h"

namespace lens {

OpKind classifyOp(StringRef name) {
  if (name == "func" || name.ends_with(".func"))
    return OpKind::Function;
  if (!name.ends_with("module"))
    return name == "firrtl.circuit" ? OpKind::Container : OpKind::Plain;
  // A module of hardware has ports and a body, as a function has.
  if (llvm::is_contained({"firrtl.module", "hw.module", "moore.module"}, name))
    return OpKind::Function;
  if (llvm::is_contained({"module", "builtin.module", "gpu.module",
                          "spirv.module", "vm.module"},
                         name))
    return OpKind::Container;
  return OpKind::Plain;
}

bool shadowsOperand(StringRef name) { return name == "test.isolated_region"; }

IndexPlace SyntaxIndex::endPlace() const {
  return {static_cast<Id>(ops.size()), static_cast<Id>(regions.size()),
          static_cast<Id>(blocks.size()), static_cast<Id>(names.size())};
}

Listing::Listing(std::shared_ptr<const Text> source, const Listing *earlier)
    : sharedText(std::move(source)), text(*sharedText) {
  Reuse reuse(earlier, *this);
  for (Range range : splitChunks(text)) {
    std::vector<Id> possibleBindings = indexChunk(text, range, *this, reuse);
    resolveLastChunk(*this, possibleBindings);
  }
}

StringRef Listing::symbolOf(Id op) const {
  return ops[op].symbol == noId ? "" : symbolSpelling(ops[op].symbol);
}

StringRef Listing::symbolSpelling(Id name) const {
  if (auto found = unescapedSymbols.find(name); found != unescapedSymbols.end())
    return found->second;
  return text[names[name].range].ltrim('@').trim('"');
}

Id Listing::lookUpSymbol(Id region, StringRef symbol) const {
  for (; region != noId; region = parentRegion(region))
    if (auto found = symbols.find({region, symbol}); found != symbols.end())
      return found->second;
  return noId;
}

Id Listing::parentRegion(Id region) const {
  Id op = regions[region].op;
  return op == noId ? noId : regionOf(op);
}

Id Listing::memberAround(Id op) const {
  Id member = op;
  for (; op != noId; op = ops[op].parent)
    if (ops[op].kind != OpKind::Container)
      member = op;
  return member;
}

std::vector<Id> Listing::siblings(Id first, Id end) const {
  std::vector<Id> result;
  for (Id op = first; op < end; op = ops[op].nestedEnd)
    result.push_back(op);
  return result;
}

bool Listing::isUsedOutside(Id op) const {
  return ops[op].symbol != noId &&
         llvm::any_of(occurrencesOf(ops[op].symbol), [&](Id name) {
           return !ops[op].range.contains(names[name].range.begin);
         });
}

size_t Listing::opCount() const {
  return llvm::count_if(
      ops, [](const OpSyntax &op) { return op.kind != OpKind::Declaration; });
}

/// How many of `items` start before `offset`.
template <typename Item>
static Id countBefore(const std::vector<Item> &items, Offset offset) {
  return llvm::partition_point(
             items,
             [&](const Item &item) { return item.range.begin < offset; }) -
         items.begin();
}

Id Listing::chunkAt(Offset offset) const {
  return std::max<Id>(countBefore(chunks, offset + 1), 1) - 1;
}

Id Listing::opAt(Offset offset) const {
  Id op = countBefore(ops, offset + 1) - 1;
  while (op != noId && !ops[op].range.touches(offset))
    op = ops[op].parent;
  return op;
}

Id Listing::functionAt(Offset offset) const {
  Range line = text.rangeOf(text[text.line(text.lineOf(offset))].trim());
  Id function = noId;
  for (Id op = opAt(std::clamp(offset, line.begin, line.end)); op != noId;
       op = ops[op].parent)
    if (ops[op].kind == OpKind::Function)
      function = op;
  return function;
}

Id Listing::nameAt(Offset offset) const {
  Id name = countBefore(names, offset + 1) - 1;
  return name != noId && names[name].range.touches(offset) ? name : noId;
}

llvm::iota_range<Id> Listing::namesIn(Range range) const {
  return llvm::seq(countBefore(names, range.begin),
                   countBefore(names, range.end));
}

std::vector<Id> Listing::occurrencesOf(Id definition) const {
  const Name &defined = names[definition];
  Range scope = defined.kind == NameKind::Symbol
                    ? chunks[chunkAt(defined.range.begin)].range
                    : regions[defined.region].range;
  std::vector<Id> result;
  for (Id name : namesIn(scope))
    if (names[name].definition == definition)
      result.push_back(name);
  return result;
}

StringRef Listing::resultSuffix(const Name &name) const {
  StringRef rest = text.str().substr(name.range.end);
  if (name.kind != NameKind::Value || !rest.starts_with("#"))
    return rest.take_front(0);
  return rest.take_front(rest.find_if_not(llvm::isDigit, 1));
}

Id opOnLine(const Listing &listing, Offset offset) {
  const Text &text = listing.text;
  Range line = text.visibleLine(text.lineOf(offset));
  StringRef content = text[line].trim();
  if (content.empty() || content.starts_with("//"))
    return noId;
  line = text.rangeOf(content);
  // A comment may follow the op.
  for (Offset at : {std::clamp(offset, line.begin, line.end), line.begin})
    if (Id op = listing.opAt(at);
        op != noId &&
        (at == line.begin || listing.ops[op].range.begin >= line.begin))
      return listing.ops[op].kind == OpKind::Declaration ? noId : op;
  return noId;
}

Id opAtLineNumber(const Listing &listing, unsigned line) {
  return line < listing.text.lineCount()
             ? opOnLine(listing, listing.text.line(line).begin)
             : noId;
}

} // namespace lens
