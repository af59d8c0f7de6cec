// Goes once through each warp op, from its last op to its first.

#include "lib/Passes/WarpDistribute/OpenWarp.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;

namespace lens::warp {
namespace {

class Driver : RewriterBase::Listener {
public:
  Driver(MLIRContext *context, const FrozenRewritePatternSet &patterns,
         const WarpCallbacks &callbacks, bool explains)
      : rewriter(context), applicator(patterns), callbacks(callbacks),
        explains(explains) {
    rewriter.setListener(this);
    applicator.applyDefaultCostModel();
  }

  void distribute(WarpOp op) {
    if (llvm::errorToBool(OpenWarp::checkCanOpen(op, callbacks)))
      return explainContents(op);
    OpenWarp warp(op, rewriter, callbacks);
    while (apply(op, /*isWarpOp=*/true)) {
    }
    Operation *firstStaying = op.getTerminator();
    while (Operation *inner = firstStaying->getPrevNode()) {
      if (warp.isDead(inner)) {
        warp.erase(inner);
      } else if (apply(inner)) {
        // Their needs decide the layouts of what comes before them.
        for (WarpOp added : std::exchange(warp.addedWarpOps, {}))
          distribute(added);
      } else {
        explain(inner);
        explainContents(inner);
        firstStaying = inner;
      }
    }
  }

private:
  bool apply(Operation *op, bool isWarpOp = false) {
    reasons.clear();
    return succeeded(
        applicator.matchAndRewrite(op, rewriter, [&](const Pattern &pattern) {
          if (isa<WarpOp>(op))
            return pattern.getRootKind().has_value() == isWarpOp;
          // The reason of a pattern for any op adds nothing to a more specific
          // one.
          return pattern.getRootKind() || reasons.empty();
        }));
  }

  void explain(Operation *op) {
    if (explains && !reasons.empty())
      emitRemark(op->getLoc()) << llvm::join(reasons, "; ");
  }

  /// No pattern will apply. They are tried only so that their reasons are
  /// reported.
  void explainContents(Operation *op) {
    for (Region &region : op->getRegions()) {
      for (Operation &nested : region.getOps()) {
        if (!nested.hasTrait<OpTrait::IsTerminator>() && !apply(&nested))
          explain(&nested);
        explainContents(&nested);
      }
    }
  }

  void
  notifyMatchFailure(Location loc,
                     function_ref<void(Diagnostic &)> writeReason) override {
    Diagnostic reason(loc, DiagnosticSeverity::Remark);
    writeReason(reason);
    if (!llvm::is_contained(reasons, reason.str()))
      reasons.push_back(reason.str());
  }

  PatternRewriter rewriter;
  PatternApplicator applicator;
  const WarpCallbacks &callbacks;
  bool explains;
  SmallVector<std::string> reasons;
};

} // namespace
} // namespace lens::warp

void lens::distributeWarpOps(Operation *root,
                             const FrozenRewritePatternSet &patterns,
                             const WarpCallbacks &callbacks, bool explains) {
  SmallVector<warp::WarpOp> outermost;
  root->walk<WalkOrder::PreOrder>([&](warp::WarpOp op) {
    if (op == root)
      return WalkResult::advance();
    outermost.push_back(op);
    return WalkResult::skip();
  });
  warp::Convergence convergence(root);
  // A later one still sees which results of the earlier ones are uniform.
  warp::Driver driver(root->getContext(), patterns, callbacks, explains);
  for (warp::WarpOp op : llvm::reverse(outermost))
    driver.distribute(op);
}
