#include "lib/Transform/ReplaceFunction.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace lens {
namespace {

/// An op around the function, in the result and in the copy of the input.
struct Level {
  Operation *current = nullptr;
  Operation *old = nullptr;
  DenseMap<StringAttr, Operation *> oldSymbols;
};

} // namespace

static StringAttr symbolOf(Operation &op) {
  return op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

static auto membersOf(Operation *container) {
  return container->getRegion(0).getOps();
}

/// The new symbols that `function` refers to, however indirectly. The pipeline
/// also ran on its callees, and what it added for those alone is left out.
static DenseSet<Operation *> findNeeded(Operation *function,
                                        ArrayRef<Level> levels) {
  DenseMap<StringAttr, Operation *> added;
  for (const Level &level : levels)
    for (Operation &op : membersOf(level.current))
      if (StringAttr name = symbolOf(op);
          name && !level.oldSymbols.contains(name))
        added.try_emplace(name, &op);

  DenseSet<Operation *> needed;
  SmallVector<Operation *> worklist = {function};
  AttrTypeWalker walker;
  walker.addWalk([&](SymbolRefAttr reference) {
    if (Operation *op = added.lookup(reference.getRootReference());
        op && needed.insert(op).second)
      worklist.push_back(op);
  });
  while (!added.empty() && !worklist.empty())
    worklist.pop_back_val()->walk(
        [&](Operation *op) { walker.walk(op->getAttrDictionary()); });
  return needed;
}

static size_t countUnnamed(Operation *container) {
  return llvm::count_if(membersOf(container),
                        [](Operation &op) { return !symbolOf(op); });
}

EditScope replaceFunction(Operation *current, Operation *old,
                          function_ref<bool(StringRef)> isHidden) {
  SmallVector<Level, 2> levels;
  for (Operation *from = current->getParentOp(), *to = old->getParentOp();
       from || to; from = from->getParentOp(), to = to->getParentOp()) {
    if (!from || !to || from->getName() != to->getName() ||
        countUnnamed(from) > countUnnamed(to))
      return EditScope::Module;
    Level &level = levels.emplace_back();
    level.current = from;
    level.old = to;
    for (Operation &op : membersOf(to))
      if (StringAttr name = symbolOf(op))
        level.oldSymbols[name] = &op;
  }

  DenseSet<Operation *> needed = findNeeded(current, levels);
  EditScope scope =
      needed.empty() ? EditScope::Function : EditScope::FunctionAndSymbols;
  for (const Level &level : levels) {
    if (level.old->getAttrDictionary() != level.current->getAttrDictionary()) {
      level.old->setAttrs(level.current->getAttrDictionary());
      scope = EditScope::FunctionAndSymbols;
    }
    Operation *previous = nullptr;
    for (Operation &op : llvm::make_early_inc_range(membersOf(level.current))) {
      if (!needed.contains(&op)) {
        previous = level.oldSymbols.lookup_or(symbolOf(op), previous);
        continue;
      }
      if (isHidden(symbolOf(op)))
        return EditScope::Module;
      if (previous)
        op.moveAfter(previous);
      else
        op.moveBefore(&*membersOf(level.old).begin());
      previous = &op;
    }
  }
  current->moveBefore(old);
  old->erase();
  return succeeded(verify(levels.back().old)) ? scope : EditScope::Module;
}

} // namespace lens
