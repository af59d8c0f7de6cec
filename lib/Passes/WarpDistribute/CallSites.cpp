#include "lib/Passes/WarpDistribute/CallSites.h"
#include "lib/Passes/WarpDistribute/Workgroup.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace lens::warp {

void CallSites::collect() {
  SymbolTableCollection symbols;
  root->walk([&](Operation *op) {
    if (op == root)
      return;
    auto call = dyn_cast<CallOpInterface>(op);
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr name) {
      if (Operation *symbol = symbols.lookupNearestSymbolFrom(op, name)) {
        if (call && call.getCallableForCallee() == CallInterfaceCallable(name))
          callers[symbol].calls.push_back(call);
        else
          callers[symbol].areSomeHidden = true;
      }
      return WalkResult::skip();
    });
  });
}

/// Other threads may be rewriting those bodies, so they are not entered.
static bool hasOtherBodyBeside(Operation *function) {
  return llvm::any_of(*function->getBlock(), [&](Operation &other) {
    return &other != function && other.getNumRegions() > 0 &&
           !other.getRegion(0).empty();
  });
}

const Callers &CallSites::callersOf(Operation *body) {
  static const Callers none;
  auto function = dyn_cast<FunctionOpInterface>(body);
  if (!function || isKernel(body) || !body->getParentOp())
    return none;
  Callers &found = callers[body];
  if (!root->isProperAncestor(body)) {
    found.areSomeHidden = function.isPrivate() || hasOtherBodyBeside(body);
    return found;
  }
  if (!std::exchange(isCollected, true))
    collect();
  found.areAllKnown =
      function.isPrivate() && !found.areSomeHidden && !found.calls.empty();
  return found;
}

} // namespace lens::warp
