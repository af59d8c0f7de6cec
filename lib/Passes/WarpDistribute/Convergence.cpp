#include "lib/Passes/WarpDistribute/Convergence.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace lens::warp {

/// Of callers beyond this many, nothing is known.
constexpr unsigned maxCallDepth = 64;

static thread_local Convergence *innermostAnalysis = nullptr;

void Divergence::add(const Divergence &other) {
  inWorkgroup = inWorkgroup ? inWorkgroup : other.inWorkgroup;
  inSubgroup = inSubgroup ? inSubgroup : other.inSubgroup;
  isOnLaneZero |= other.isOnLaneZero;
}

Convergence::Convergence(Operation *root)
    : callSites(root), outer(std::exchange(innermostAnalysis, this)) {
  SmallVector<WarpOp> outermost;
  root->walk<WalkOrder::PreOrder>([&](WarpOp op) {
    outermost.push_back(op);
    laneIds[bodyAround(op)].insert(op.getLaneid());
    return WalkResult::skip();
  });
  for (WarpOp op : outermost) {
    int64_t size = op.getWarpSize();
    if (size <= 0)
      continue;
    uniformArguments(bodyAround(op), Scope::Warp, size);
    op->walk([&](Block *block) { divergenceOf(block, size); });
  }
}

Convergence::~Convergence() { innermostAnalysis = outer; }

Convergence *Convergence::innermost() { return innermostAnalysis; }

const Workgroup &Convergence::workgroupOf(Operation *body) {
  auto [entry, isNew] = workgroups.try_emplace(body);
  Workgroup &own = entry->second;
  if (!isNew)
    return own;
  own = Workgroup::statedFor(body);
  const Callers &callers = callSites.callersOf(body);
  if (callers.calls.empty() || depth > maxCallDepth)
    return own;

  llvm::SaveAndRestore deeper(depth, depth + 1);
  Workgroup inherited = workgroupOf(bodyAround(callers.calls.front()));
  for (Operation *call : callers.calls)
    inherited.include(workgroupOf(bodyAround(call)));
  if (own.blockSize || !callers.areAllKnown)
    inherited.blockSize = own.blockSize;
  if (inherited.minSubgroupSize > 0)
    own = inherited;
  own.blockSize = inherited.blockSize;
  return own;
}

Uniformity &Convergence::uniformityIn(Operation *body, Scope scope,
                                      int64_t warpSize) {
  return uniformities
      .try_emplace({body, scope, warpSize}, *this, body, scope, warpSize,
                   laneIds[body].getArrayRef())
      .first->second;
}

const BitVector &Convergence::uniformArguments(Operation *function, Scope scope,
                                               int64_t warpSize) {
  // A recursive call finds the entry empty.
  auto [entry, isNew] = arguments.try_emplace({function, scope, warpSize});
  if (!isNew)
    return entry->second;
  const Callers &callers = callSites.callersOf(function);
  if (!callers.areAllKnown || depth > maxCallDepth)
    return entry->second;

  llvm::SaveAndRestore deeper(depth, depth + 1);
  BitVector uniform(cast<FunctionOpInterface>(function).getNumArguments(),
                    true);
  for (CallOpInterface call : callers.calls) {
    Uniformity &caller = uniformityIn(bodyAround(call), scope, warpSize);
    OperandRange operands = call.getArgOperands();
    for (unsigned number : llvm::seq(uniform.size()))
      uniform[number] = uniform[number] && number < operands.size() &&
                        caller.isUniform(operands[number]);
  }
  return entry->second = std::move(uniform);
}

bool Convergence::isUniformArgument(BlockArgument argument, Scope scope,
                                    int64_t warpSize) {
  const BitVector &uniform =
      uniformArguments(argument.getOwner()->getParentOp(), scope, warpSize);
  return argument.getArgNumber() < uniform.size() &&
         uniform[argument.getArgNumber()];
}

LaneOrder Convergence::laneOrderOf(WarpOp op) {
  auto [entry, isNew] =
      laneOrders.try_emplace({op.getLaneid(), int64_t(op.getWarpSize())});
  if (isNew)
    entry->second = findLaneOrder(op.getLaneid(), workgroupOf(bodyAround(op)),
                                  op.getWarpSize());
  return entry->second;
}

/// The values that decide which of its regions `op` runs, and how often.
/// Nothing if that is not known.
static std::optional<SmallVector<Value>> testsOf(Operation *op) {
  if (isa<WarpOp>(op))
    return SmallVector<Value>();
  if (auto loop = dyn_cast<scf::WhileOp>(op))
    return SmallVector<Value>{loop.getConditionOp().getCondition()};
  if (op->hasAttr("mapping") ||
      !llvm::is_contained({"affine", "memref", "scf"},
                          op->getName().getDialectNamespace()))
    return std::nullopt;
  SmallVector<Value> tests(op->getOperands());
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    tests.pop_back_n(loop.getInits().size());
  return tests;
}

Divergence
Convergence::divergenceBy(Operation *op,
                          const std::optional<SmallVector<Value>> &tests,
                          const Twine &reason, int64_t warpSize) {
  Operation *body = bodyAround(op);
  const Workgroup &workgroup = workgroupOf(body);
  auto agrees = [&](Scope scope) {
    return tests && llvm::all_of(*tests, [&](Value test) {
             return uniformityIn(body, scope, warpSize).isUniform(test);
           });
  };
  if (workgroup.isOneWarp(warpSize) || agrees(Scope::Workgroup))
    return {};
  auto text = StringAttr::get(op->getContext(), reason);
  bool isAlone = workgroup.shuffleGroupSize(warpSize) == warpSize;
  return {text, isAlone || agrees(Scope::Subgroup) ? nullptr : text};
}

/// The cf and llvm dialects put the condition first.
static SmallVector<Value> testsOfBranch(Operation *branch) {
  bool isPlain = llvm::is_contained({"cf", "llvm"},
                                    branch->getName().getDialectNamespace());
  return branch->getOperands().take_front(isPlain ? 1
                                                  : branch->getNumOperands());
}

/// Threads that diverge at a branch reconverge at its post-dominator.
const Convergence::BlockDivergences &
Convergence::divergencesByBranches(Region *region, int64_t warpSize) {
  auto [entry, isNew] = branches.try_emplace({region, warpSize});
  BlockDivergences &all = entry->second;
  if (!isNew)
    return all;
  PostDominanceInfo postDominance;
  for (Block &block : *region) {
    if (block.getNumSuccessors() < 2)
      continue;
    Divergence own = divergenceBy(
        &block.back(), testsOfBranch(&block.back()),
        "only some warps may take a branch to its block", warpSize);
    // A branch that holds this one has covered all that this one would.
    Divergence around = all.lookup(&block);
    if (!own.inWorkgroup ||
        (around.inWorkgroup && (around.inSubgroup || !own.inSubgroup)))
      continue;
    Block *join = postDominance.getNode(&block)->getIDom()->getBlock();
    llvm::SmallSetVector<Block *, 8> between(block.succ_begin(),
                                             block.succ_end());
    for (size_t next = 0; next < between.size(); ++next) {
      if (Block *reached = between[next]; reached != join) {
        all[reached].add(own);
        between.insert_range(reached->getSuccessors());
      }
    }
  }
  return all;
}

Divergence Convergence::divergenceOfEntry(Operation *body, int64_t warpSize) {
  if (auto found = divergences.find({body, warpSize});
      found != divergences.end())
    return found->second;
  const Callers &callers = callSites.callersOf(body);
  if (callers.calls.empty() && !callers.areSomeHidden)
    return {};
  auto describe = [&](const char *format) {
    return StringAttr::get(
        body->getContext(),
        formatv(format, SymbolTable::getSymbolName(body).getValue()));
  };
  const Workgroup &workgroup = workgroupOf(body);
  StringAttr unknown =
      describe("only some warps may call @{0}, whose callers cannot be seen "
               "(run the pass on the module, and call it directly)");
  Divergence worst;
  if (!workgroup.isOneWarp(warpSize))
    worst = {unknown, workgroup.shuffleGroupSize(warpSize) > warpSize
                          ? unknown
                          : nullptr};
  // A recursive call finds this.
  divergences[{body, warpSize}] = worst;
  if (depth > maxCallDepth)
    return worst;

  llvm::SaveAndRestore deeper(depth, depth + 1);
  Divergence all;
  for (Operation *call : callers.calls) {
    all.add(divergenceOf(call->getBlock(), warpSize));
    all.isOnLaneZero |= call->getParentOfType<WarpOp>() != nullptr;
  }
  for (StringAttr *reason : {&all.inWorkgroup, &all.inSubgroup})
    if (*reason)
      *reason = describe("only some warps may call @{0}");
  if (callers.areSomeHidden)
    all.add(worst);
  return divergences[{body, warpSize}] = all;
}

Divergence Convergence::divergenceOf(Block *block, int64_t warpSize) {
  if (auto found = divergences.find({block, warpSize});
      found != divergences.end())
    return found->second;
  Operation *parent = block->getParentOp();
  if (!parent)
    return {};
  Divergence divergence;
  if (!parent->getParentOp() || isBody(parent)) {
    divergence = divergenceOfEntry(parent, warpSize);
  } else {
    divergence =
        divergenceBy(parent, testsOf(parent),
                     formatv("the '{0}' around it may differ from warp to warp",
                             parent->getName()),
                     warpSize);
    divergence.add(divergenceOf(parent->getBlock(), warpSize));
  }
  if (!block->isEntryBlock())
    divergence.add(
        divergencesByBranches(block->getParent(), warpSize).lookup(block));
  // A barrier that only some threads reach would be the program's own fault.
  if (divergence.inWorkgroup && !block->getOps<gpu::BarrierOp>().empty())
    divergence = {.isOnLaneZero = divergence.isOnLaneZero};
  return divergences[{block, warpSize}] = divergence;
}

void Convergence::copyDivergence(Block *from, Block *to, int64_t warpSize) {
  Divergence divergence = divergenceOf(from, warpSize);
  divergences[{to, warpSize}] = divergence;
}

} // namespace lens::warp
