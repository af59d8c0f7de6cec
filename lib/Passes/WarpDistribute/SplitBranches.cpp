#include "lib/Passes/WarpDistribute/Barriers.h"
#include "lib/Passes/WarpDistribute/Uniformity.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace mlir;

namespace lens::warp {

/// Such an op goes before the branch, so a constant or an affine symbol stays
/// one.
static bool canHoist(Operation *op, scf::IfOp branch) {
  return op->getNumRegions() == 0 && isPure(op) &&
         (op->getNumOperands() == 0 || !isLaneDependent(op)) &&
         llvm::none_of(op->getOperands(), [&](Value operand) {
           return operand.getParentBlock()->getParentOp() == branch;
         });
}

/// Moves `barrier`, and the ops before it in its block, to before `branch`.
static void peel(scf::IfOp branch, Operation *barrier) {
  Block *block = barrier->getBlock();
  Block head;
  while (&block->front() != barrier) {
    Operation *op = &block->front();
    bool usesHead = llvm::any_of(op->getOperands(), [&](Value operand) {
      return operand.getParentBlock() == &head;
    });
    if (!usesHead && canHoist(op, branch))
      op->moveBefore(branch);
    else
      op->moveBefore(&head, head.end());
  }
  barrier->moveBefore(branch);
  if (head.empty())
    return;

  auto isLater = [&](OpOperand &use) {
    return !head.findAncestorOpInBlock(*use.getOwner());
  };
  SmallVector<Value> live;
  for (Operation &op : head)
    for (Value result : op.getResults())
      if (llvm::any_of(result.getUses(), isLater))
        live.push_back(result);

  OpBuilder builder(barrier);
  Location loc = branch.getLoc();
  bool isThen = block == branch.thenBlock();
  auto first = scf::IfOp::create(
      builder, loc, ValueRange(live).getTypes(), branch.getCondition(),
      /*addThenBlock=*/true, /*addElseBlock=*/!isThen || !live.empty());
  first->setDiscardableAttrs(branch->getDiscardableAttrDictionary());
  for (auto [value, result] : llvm::zip(live, first.getResults()))
    value.replaceUsesWithIf(result, isLater);

  Block *taken = isThen ? first.thenBlock() : first.elseBlock();
  taken->getOperations().splice(taken->end(), head.getOperations());
  builder.setInsertionPointToEnd(taken);
  scf::YieldOp::create(builder, loc, live);
  if (Block *skipped = isThen ? first.elseBlock() : first.thenBlock()) {
    builder.setInsertionPointToEnd(skipped);
    yieldPoison(builder, loc, first.getResultTypes());
  }
}

void yieldPoison(OpBuilder &builder, Location loc, TypeRange types) {
  scf::YieldOp::create(builder, loc,
                       llvm::map_to_vector(types, [&](Type type) -> Value {
                         return ub::PoisonOp::create(builder, loc, type);
                       }));
}

void splitBranches(Operation *root, const BarrierMoves &moves) {
  if (moves.empty())
    return;
  // Inner ones come first, and hand their barriers to the outer ones.
  root->walk([&](scf::IfOp branch) {
    SmallVector<Operation *> barriers;
    for (Region &region : branch->getRegions())
      for (Operation &op : region.getOps())
        if (Block *goal = moves.lookup(&op); goal && goal != op.getBlock())
          barriers.push_back(&op);
    for (Operation *barrier : barriers)
      peel(branch, barrier);
  });
}

} // namespace lens::warp
