#include "lib/Edit/Correspondence.h"
#include "lib/Diff/Align.h"

namespace lens {

static bool lacksModule(const MergeInputs &merge) {
  const Listing &text = merge.written;
  std::vector<Id> top = text.siblings(0, text.ops.size());
  std::erase_if(top, [&](Id op) {
    return text.ops[op].kind == OpKind::Declaration ||
           llvm::binary_search(merge.omitted, op);
  });
  return top.size() != 1 ||
         !llvm::is_contained({"module", "builtin.module"}, text.opName(top[0]));
}

Correspondence::Correspondence(const MergeInputs &merge)
    : isModuleImplicit(lacksModule(merge)), written(merge.written, 0),
      after(merge.after, isModuleImplicit ? merge.after.ops[0].firstRegion : 0),
      heritage(after.items.size()), heirs(written.items.size(), noId),
      before(merge.before,
             isModuleImplicit ? merge.before.ops[0].firstRegion : 0),
      omitted(merge.omitted),
      counterparts(matchOps(before, after, merge.origins)),
      writtenOf(before.items.size(), noId), isPrinted(written.items.size()),
      printedDefinitions(written.definitions.size(), noId) {
  pair(OpTree::root, OpTree::root);
  heritage[OpTree::root] = {OpTree::root, noId, Kinship::Alike};
  heirs[OpTree::root] = OpTree::root;

  for (Id id : after.ids()) {
    const auto &[old, origin, kinship] = counterparts[id];
    const Heritage &parent = heritage[after[id].parent];
    Heritage &own = heritage[id];
    own.isReprinted = parent.isReprinted ||
                      (after.kindOf(after[id].parent) == OpKind::Container &&
                       wantsReprint(id, merge.reprint));
    own.origin = origin == noId ? noId : writtenOf[origin];
    own.source = old == noId ? noId : writtenOf[old];
    if (own.source == noId) {
      own.isImplicit = kinship >= Kinship::Alike && parent.keepsText();
      continue;
    }
    heirs[own.source] = id;
    bool fits = kinship == Kinship::Identical ||
                written[own.source].bodies.size() == after[id].bodies.size();
    own.kinship = fits && !own.isReprinted ? kinship : Kinship::Changed;
  }
}

bool Correspondence::wantsReprint(Id member, const Reprint &reprint) const {
  if (reprint.extent == Reprint::Extent::All)
    return true;
  if (after.kindOf(member) == OpKind::Container ||
      counterparts[member].kinship == Kinship::Identical)
    return false;
  if (reprint.extent == Reprint::Extent::Listed)
    return reprint.symbols.contains(after.symbolOf(member));
  return counterparts[member].kinship != Kinship::Alike ||
         !after[member].bodies.empty();
}

bool Correspondence::isForeign(Id item) const {
  return written.kindOf(item) == OpKind::Declaration ||
         llvm::binary_search(omitted, written[item].op);
}

void Correspondence::pair(Id writtenItem, Id beforeItem) {
  Item &own = written.items[writtenItem];
  const Item &printed = before[beforeItem];
  writtenOf[beforeItem] = writtenItem;
  isPrinted[writtenItem] = true;
  for (unsigned index :
       llvm::seq(std::min(own.resultCount, printed.resultCount)))
    printedDefinitions[own.result(index)] = printed.result(index);
  for (auto [argument, other] : llvm::zip(own.arguments, printed.arguments))
    printedDefinitions[argument.definition] = other.definition;
  // A region that only the generic form shows counts as the op's own text.
  if (own.bodies.size() > printed.bodies.size())
    own.bodies.resize(printed.bodies.size());
  for (auto [body, other] : llvm::zip(own.bodies, printed.bodies))
    pairBodies(body.items, other.items);
}

void Correspondence::pairBodies(ArrayRef<Id> writtenItems,
                                ArrayRef<Id> beforeItems) {
  auto seen = llvm::filter_to_vector(writtenItems,
                                     [&](Id id) { return !isForeign(id); });
  auto keysOf = [](const OpTree &tree, ArrayRef<Id> items) {
    return llvm::map_to_vector(items, [&](Id id) -> Key {
      return llvm::hash_value(mnemonicOf(tree.nameOf(id)));
    });
  };
  auto writtenKeys = keysOf(written, seen);
  auto beforeKeys = keysOf(before, beforeItems);
  for (Match match : align({{writtenKeys, beforeKeys}}))
    pair(seen[match.before], beforeItems[match.after]);
}

SmallVector<Id> Correspondence::currentUses(Id item) const {
  ArrayRef<Mention> old = before[counterparts[item].before].uses;
  ArrayRef<Mention> current = after[item].uses;
  // The written form may have the operands in another order than the printed.
  llvm::SmallDenseMap<Id, SmallVector<Id, 2>> successors;
  if (old.size() == current.size())
    for (auto [from, to] : llvm::reverse(llvm::zip(old, current)))
      if (from.definition != noId)
        successors[from.definition].push_back(to.definition);

  SmallVector<Id> uses;
  for (const Mention &use : written[heritage[item].source].uses) {
    Id printed =
        use.definition == noId ? noId : printedDefinitions[use.definition];
    auto found = printed == noId ? successors.end() : successors.find(printed);
    if (found == successors.end())
      uses.push_back(noId);
    else if (found->second.size() == 1)
      uses.push_back(found->second.back());
    else
      uses.push_back(found->second.pop_back_val());
  }
  return uses;
}

} // namespace lens
