#include "lib/Edit/Correspondence.h"
#include "lib/Diff/InferredLinks.h"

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

/// For each op of the result's listing, one of the input's, or `noId`.
static std::vector<Id> sourcesOf(const MergeInputs &merge) {
  std::vector<OpLink> oldOps = listPrintedOps(merge.before);
  std::vector<Id> sources(merge.after.ops.size(), noId);
  for (const OpLink &link : merge.links) {
    if (link.source == noId)
      continue;
    // Links are only for ops that start a line. The rest of the line goes
    // along.
    unsigned oldLine = oldOps[link.source].line;
    auto isOn = [](const Listing &listing, Id op, unsigned line) {
      return op < listing.ops.size() &&
             listing.ops[op].range.begin < listing.text.line(line).end;
    };
    for (Id op = merge.after.owner[link.line],
            old = merge.before.owner[oldLine];
         isOn(merge.after, op, link.line) && isOn(merge.before, old, oldLine);)
      sources[op++] = old++;
  }
  return sources;
}

Correspondence::Correspondence(const MergeInputs &merge)
    : isModuleImplicit(lacksModule(merge)), written(merge.written, 0),
      after(merge.after, isModuleImplicit ? merge.after.ops[0].firstRegion : 0),
      links(after.items.size()), resultOf(written.items.size(), noId),
      before(merge.before,
             isModuleImplicit ? merge.before.ops[0].firstRegion : 0),
      omitted(merge.omitted),
      matches(matchOps(before, after, sourcesOf(merge))),
      writtenOf(before.items.size(), noId), isPrinted(written.items.size()),
      printedDefinitions(written.definitions.size(), noId) {
  pair(OpTree::root, OpTree::root);
  links[OpTree::root] = {OpTree::root, noId, Similarity::SameText};
  resultOf[OpTree::root] = OpTree::root;

  for (Id id : after.ids()) {
    const auto &[old, origin, similarity] = matches[id];
    const WrittenLink &parent = links[after[id].parent];
    WrittenLink &own = links[id];
    own.isReprinted = parent.isReprinted ||
                      (after.kindOf(after[id].parent) == OpKind::Container &&
                       wantsReprint(id, merge.reprint));
    own.origin = origin == noId ? noId : writtenOf[origin];
    own.source = old == noId ? noId : writtenOf[old];
    if (own.source == noId) {
      own.isImplicit = similarity >= Similarity::SameText && parent.keepsText();
      continue;
    }
    resultOf[own.source] = id;
    bool fits = similarity == Similarity::Identical ||
                written[own.source].bodies.size() == after[id].bodies.size();
    own.similarity =
        fits && !own.isReprinted ? similarity : Similarity::Changed;
  }
}

bool Correspondence::wantsReprint(Id member, const Reprint &reprint) const {
  if (reprint.extent == Reprint::Extent::All)
    return true;
  if (after.kindOf(member) == OpKind::Container ||
      matches[member].similarity == Similarity::Identical)
    return false;
  if (reprint.extent == Reprint::Extent::Listed)
    return reprint.symbols.contains(after.symbolOf(member));
  return matches[member].similarity != Similarity::SameText ||
         !after[member].bodies.empty();
}

bool Correspondence::isHidden(Id item) const {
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
                                     [&](Id id) { return !isHidden(id); });
  auto namesOf = [](const OpTree &tree, ArrayRef<Id> items) {
    return llvm::map_to_vector(items, [&](Id id) { return tree.nameOf(id); });
  };
  for (Match match :
       matchByName(namesOf(written, seen), namesOf(before, beforeItems)))
    pair(seen[match.before], beforeItems[match.after]);
}

SmallVector<Id> Correspondence::currentUses(Id item) const {
  ArrayRef<Mention> old = before[matches[item].before].uses;
  ArrayRef<Mention> current = after[item].uses;
  // The written form may have the operands in another order than the printed.
  llvm::SmallDenseMap<Id, SmallVector<Id, 2>> successors;
  if (old.size() == current.size())
    for (auto [from, to] : llvm::reverse(llvm::zip(old, current)))
      if (from.definition != noId)
        successors[from.definition].push_back(to.definition);

  SmallVector<Id> uses;
  for (const Mention &use : written[links[item].source].uses) {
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
