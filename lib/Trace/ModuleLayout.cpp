#include "lib/Trace/ModuleLayout.h"
#include "lib/Syntax/Dependencies.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

namespace lens {

Id AliasTable::idOf(StringRef value) {
  auto [entry, isNew] = ids.try_emplace(value, values.size());
  if (isNew) {
    bool isMap = value.starts_with("affine_map<");
    size_t number = isMap ? maps++ : sets++;
    names.push_back((isMap ? "#map" : "#set") +
                    (number == 0 ? "" : std::to_string(number)));
    values.push_back(value.str());
  }
  return entry->second;
}

std::string AliasTable::definitions() const {
  std::string text;
  for (StringRef kind : {"#map", "#set"})
    for (auto [name, value] : llvm::zip_equal(names, values))
      if (name.starts_with(kind))
        text += name + " = " + value + "\n";
  return text;
}

bool ModuleLayout::hasSameFrame(const ModuleLayout &other) const {
  return head == other.head && tail == other.tail &&
         std::ranges::equal(members, other.members, {}, &Member::symbol,
                            &Member::symbol);
}

/// Fills in all that follows from the member's text. Fails at an alias of a
/// kind that we cannot number.
static bool readMember(const Listing &listing, Id op, AliasTable &aliases,
                       ModuleLayout &layout) {
  const Text &text = listing.text;
  const OpSyntax &syntax = listing.ops[op];
  ModuleLayout::Member &member = layout.members.back();
  Offset headerEnd = text.line(text.lineOf(syntax.range.begin)).end;
  std::string resolved;
  Offset copied = member.range.begin;
  size_t headerSize = headerEnd - copied;

  member.firstAliasUse = layout.aliasUses.size();
  for (Id id : listing.namesIn(syntax.range)) {
    const Name &name = listing.names[id];
    if (name.kind == NameKind::Symbol && name.isUse())
      member.references.push_back(
          llvm::xxh3_64bits(listing.symbolSpelling(id)));
    if (name.kind != NameKind::Alias || name.definition == noId)
      continue;
    const OpSyntax &definition = listing.ops[listing.names[name.definition].op];
    StringRef value = text[definition.range].split(" = ").second;
    Id alias = aliases.idOf(value);
    if (aliases.nameOf(alias) != text[name.range])
      return false;
    layout.aliasUses.push_back({name.range, alias});
    std::string hash = llvm::utohexstr(llvm::xxh3_64bits(value));
    resolved += text[{copied, name.range.begin}];
    resolved += hash;
    copied = name.range.end;
    if (copied <= headerEnd)
      headerSize = resolved.size() + (headerEnd - copied);
  }
  resolved += text[{copied, member.range.end}];
  member.endAliasUse = layout.aliasUses.size();
  member.opCount = syntax.nestedEnd - op;
  member.text = llvm::xxh3_64bits(resolved);
  member.interface =
      syntax.kind == OpKind::Function
          ? llvm::xxh3_64bits(StringRef(resolved).take_front(headerSize))
          : member.text;
  return true;
}

std::optional<ModuleLayout> layOutModule(const Listing &listing,
                                         ArrayRef<OpLink> ops) {
  const Text &text = listing.text;
  std::vector<Id> top = listing.siblings(0, listing.ops.size());
  if (listing.chunks.size() != 1 || top.empty() ||
      listing.opName(top.back()) != "module" ||
      hasDependency(text.str(), Dependency::Numbering))
    return std::nullopt;

  ModuleLayout layout;
  AliasTable aliases;
  llvm::StringSet<> symbols;
  Offset start = listing.ops[top.back()].range.begin;
  unsigned line = text.lineOf(start) + 1;
  OpIndex nextOp = 1;
  for (Id op : listing.childrenOf(top.back())) {
    const OpSyntax &syntax = listing.ops[op];
    if (syntax.symbol == noId || syntax.name.begin != syntax.range.begin ||
        !symbols.insert(listing.symbolOf(op)).second || nextOp == ops.size() ||
        ops[nextOp].line != line || text.lineOf(syntax.range.begin) != line)
      return std::nullopt;
    unsigned endLine = text.lineOf(syntax.range.end) + 1;
    ModuleLayout::Member &member = layout.members.emplace_back();
    member.symbol = listing.symbolOf(op);
    member.range = {text.line(line).begin, text.line(endLine).begin};
    member.lineCount = endLine - std::exchange(line, endLine);
    member.firstOp = nextOp;
    while (nextOp < ops.size() && ops[nextOp].line < endLine)
      ++nextOp;
    member.endOp = nextOp;
    if (!readMember(listing, op, aliases, layout))
      return std::nullopt;
  }
  if (layout.members.empty() || nextOp != ops.size() ||
      aliases.definitions() != text[{0, start}])
    return std::nullopt;
  Range head{start, layout.members.front().range.begin};
  if (llvm::any_of(listing.namesIn(head), [&](Id name) {
        return listing.names[name].kind == NameKind::Alias &&
               listing.names[name].definition != noId;
      }))
    return std::nullopt;
  layout.head = text[head];
  layout.tail = text[{layout.members.back().range.end, text.size()}];
  layout.aliasValues = std::move(aliases.values);
  return layout;
}

} // namespace lens
