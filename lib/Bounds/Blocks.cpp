// Regions of several blocks.

#include "lib/Bounds/Analysis.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace lens::bounds {

/// Walks down the dominator tree, so that a branch's condition holds in all the
/// blocks that can be reached only through it. The arguments of the blocks that
/// are branched back to are what the region carries, as one loop.
class Analysis::BlockWalk {
public:
  BlockWalk(Analysis &analysis, Region &region)
      : analysis(analysis), solver(analysis.solver), region(region) {
    DominanceInfo dominance;
    llvm::ReversePostOrderTraversal<Block *> order(&region.front());
    for (auto [position, block] : llvm::enumerate(order))
      nodes[block].position = position;
    for (Block *block : llvm::drop_begin(order)) {
      Node &node = nodes[block];
      nodes[dominance.getNode(block)->getIDom()->getBlock()].children.push_back(
          block);
      if (llvm::none_of(block->getPredecessors(), [&](Block *predecessor) {
            return nodes.contains(predecessor) &&
                   nodes[predecessor].position >= node.position;
          }))
        continue;
      node.firstCarried = carriedCount;
      carriedCount += slotsOf(block->getArgumentTypes()).size();
      headers.push_back(block);
    }
  }

  void run() {
    // The first walk takes each header's arguments from the edges that enter
    // it.
    VarId first = solver.size();
    isSearching = carriedCount > 0;
    walk(nullptr);
    if (carriedCount == 0)
      return;
    solver.truncate(first);
    analysis.solveLoop(entered, [&](const Flows &assumed, bool isSettled) {
      isSearching = !isSettled;
      return walk(&assumed);
    });
  }

private:
  struct Node {
    size_t position = 0;
    SmallVector<Block *, 2> children;
    std::optional<size_t> firstCarried;
    /// From the edges that may be taken.
    SmallVector<Flows, 0> incoming;
  };

  Flows walk(const Flows *assumed) {
    for (Node &node : llvm::make_second_range(nodes))
      node.incoming.clear();
    if (!assumed)
      entered.assign(carriedCount, Flow());

    struct Frame {
      ArrayRef<Block *> unvisited;
      VarId visibleEnd;
      std::unique_ptr<Solver::Scope> scope;
    };
    std::vector<Frame> stack;
    auto enter = [&](Block *block, VarId visibleEnd) {
      auto scope = std::make_unique<Solver::Scope>(solver);
      if (!block->isEntryBlock())
        defineArguments(block, visibleEnd, assumed);
      analysis.visitOps(*block);
      followEdges(block->getTerminator());
      stack.push_back({nodes[block].children, solver.size(), std::move(scope)});
    };
    for (enter(&region.front(), 0); !stack.empty();) {
      if (stack.back().unvisited.empty())
        stack.pop_back();
      else
        enter(stack.back().unvisited.consume_front(), stack.back().visibleEnd);
    }

    Flows carried = assumed ? *assumed : entered;
    for (Block *header : headers)
      joinInto(carried, nodes[header]);
    return carried;
  }

  void defineArguments(Block *block, VarId visibleEnd, const Flows *assumed) {
    const Node &node = nodes[block];
    Operation *cause = (*block->pred_begin())->getTerminator();
    if (!node.firstCarried) {
      if (node.incoming.empty())
        solver.assumeFalse();
      if (block->getSinglePredecessor())
        assumeTaken(cause, block->pred_begin().getSuccessorIndex());
      return analysis.defineJoin(block->getArguments(), node.incoming,
                                 visibleEnd, cause);
    }
    if (!assumed)
      joinInto(entered, node);
    analysis.defineCarried(
        block->getArguments(),
        ArrayRef(assumed ? *assumed : entered).drop_front(*node.firstCarried),
        cause);
  }

  void followEdges(Operation *terminator) {
    auto branch = dyn_cast<BranchOpInterface>(terminator);
    for (auto [index, successor] :
         llvm::enumerate(terminator->getSuccessors())) {
      Solver::Scope scope(solver);
      assumeTaken(terminator, index);
      SmallVector<Value> operands(successor->getNumArguments());
      if (branch) {
        SuccessorOperands passed = branch.getSuccessorOperands(index);
        for (auto [position, operand] : llvm::enumerate(operands))
          operand = passed[position];
      }
      if (!solver.isDead())
        nodes[successor].incoming.push_back(
            analysis.flowsOf(operands, successor->getArgumentTypes()));
    }
  }

  void assumeTaken(Operation *terminator, unsigned successor) {
    if (auto branch = dyn_cast<cf::CondBranchOp>(terminator))
      analysis.assume(branch.getCondition(), successor == 0, terminator);
    // On the first walk no loop seems to end. Treat its exit as reachable, or a
    // sequence of loops would need one walk for each.
    if (isSearching)
      solver.assumeReachable();
  }

  static void joinInto(Flows &carried, const Node &header) {
    for (const Flows &flows : header.incoming)
      for (auto [index, flow] : llvm::enumerate(flows)) {
        Flow &joined = carried[*header.firstCarried + index];
        joined = &flows == header.incoming.begin() ? flow.join(flow)
                                                   : joined.join(flow);
      }
  }

  Analysis &analysis;
  Solver &solver;
  Region &region;
  /// Of the blocks that can be reached.
  DenseMap<Block *, Node> nodes;
  SmallVector<Block *> headers;
  size_t carriedCount = 0;
  Flows entered;
  /// Whether what the loops carry is still a guess.
  bool isSearching = false;
};

void Analysis::visitRegion(Region &region) {
  if (region.hasOneBlock())
    visitOps(region.front());
  else
    BlockWalk(*this, region).run();
}

} // namespace lens::bounds
