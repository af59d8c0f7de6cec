#include "lib/Log/Targets.h"

namespace lens {

uint64_t PassTarget::hash() const {
  uint64_t all = op.ownHash;
  for (const std::unique_ptr<PassTarget> &child : children)
    all = llvm::hash_combine(all, child->hash());
  return all;
}

ArrayRef<PassTarget *> PassTargets::find(const AnchorOp &dumped) const {
  auto found = byKey.find(dumped.key);
  if (found == byKey.end())
    return {};
  if (!dumped.key.symbol.empty() || dumped.key.name != moduleOpName)
    return found->second;
  alike.clear();
  llvm::copy_if(found->second, std::back_inserter(alike),
                [&](const PassTarget *target) {
                  return target->op.firstInnerSymbol == dumped.firstInnerSymbol;
                });
  return alike.empty() ? found->second : alike;
}

void PassTargets::forget(const PassTarget &target) {
  std::erase(byKey[target.op.key], &target);
  for (const std::unique_ptr<PassTarget> &child : target.children)
    forget(*child);
}

static unsigned depthOf(const PassTarget *target) {
  unsigned depth = 0;
  for (; target; target = target->parent)
    ++depth;
  return depth;
}

void PassTargets::assign(PassTarget &target, DumpedOp from,
                         ArrayRef<AnchorOp> ops) {
  if (&target == &top) {
    byKey.clear();
    top = {};
    top.op.key = ops[from.op].key;
  }
  for (const std::unique_ptr<PassTarget> &child : target.children)
    forget(*child);
  target.children.clear();
  target.content = from;
  target.op.range = ops[from.op].range;
  target.op.ownHash = ops[from.op].ownHash;
  target.op.firstInnerSymbol = ops[from.op].firstInnerSymbol;

  DenseMap<Id, PassTarget *> made = {{from.op, &target}};
  for (Id id = from.op + 1;
       id < ops.size() && ops[from.op].range.contains(ops[id].range.begin);
       ++id) {
    PassTarget *parent = made.lookup(ops[id].parent);
    if (!parent || depthOf(parent) > maxRegionDepth)
      continue;
    PassTarget *child =
        parent->children
            .emplace_back(std::make_unique<PassTarget>(PassTarget{
                {from.dump, id},
                {from.dump, id},
                ops[id],
                parent->anchor + (parent->anchor.empty() ? "" : "/") +
                    ops[id].path,
                parent}))
            .get();
    byKey[ops[id].key].push_back(made[id] = child);
  }
}

PassTarget &PassTargets::addOrphan(const OpKey &key) {
  PassTarget &orphan = *top.children.emplace_back(std::make_unique<PassTarget>(
      PassTarget{{noId, orphans++}, {}, {key}, key.name, &top}));
  byKey[key].push_back(&orphan);
  return orphan;
}

std::vector<std::unique_ptr<PassTarget>>
PassTargets::takeOrphans(ArrayRef<AnchorOp> ops) {
  DenseSet<const PassTarget *> found;
  for (const AnchorOp &op : ops)
    for (const PassTarget *target : find(op))
      if (target->place.dump == noId)
        found.insert(target);
  std::vector<std::unique_ptr<PassTarget>> taken;
  if (found.empty())
    return taken;
  for (std::unique_ptr<PassTarget> &child : top.children)
    if (found.contains(child.get()))
      forget(*taken.emplace_back(std::move(child)));
  std::erase(top.children, nullptr);
  return taken;
}

} // namespace lens
