#include "lib/Passes/Rewriting.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include <thread>

using namespace mlir;

namespace lens {

LogicalResult decline(Operation *op, Error reason, RewriterBase &rewriter) {
  return rewriter.notifyMatchFailure(op, toString(std::move(reason)));
}

Error verifyTrialRewrite(Operation *op,
                         function_ref<void(RewriterBase &)> build) {
  Operation *previous = op->getPrevNode();
  IRRewriter rewriter(op);
  build(rewriter);

  // Handlers belong to the context, in which other threads may be at work.
  std::string objection;
  ScopedDiagnosticHandler handler(
      op->getContext(),
      [&, thread = std::this_thread::get_id()](Diagnostic &diagnostic) {
        if (std::this_thread::get_id() != thread)
          return failure();
        objection = diagnostic.str();
        return success();
      });
  bool isValid = true;
  for (Operation *added = op->getPrevNode(); added != previous;
       added = op->getPrevNode()) {
    isValid = isValid && succeeded(added->getName().verifyInvariants(added));
    added->erase();
  }
  return isValid ? Error::success()
                 : because("the new op would not be valid: {0}", objection);
}

void applyPatternsOnce(Operation *root, const FrozenRewritePatternSet &patterns,
                       bool explains) {
  struct Explainer : RewriterBase::Listener {
    void
    notifyMatchFailure(Location loc,
                       function_ref<void(Diagnostic &)> writeReason) override {
      Diagnostic remark(loc, DiagnosticSeverity::Remark);
      writeReason(remark);
      loc.getContext()->getDiagEngine().emit(std::move(remark));
    }
  } explainer;
  walkAndApplyPatterns(root, patterns, explains ? &explainer : nullptr);
}

void eraseUnused(Operation *root, function_ref<bool(Operation *)> isCandidate) {
  SmallVector<Operation *> worklist;
  root->walk([&](Operation *op) {
    if (op != root && op->use_empty() && isCandidate(op))
      worklist.push_back(op);
  });
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    llvm::SmallSetVector<Operation *, 4> producers;
    for (Value operand : op->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        producers.insert(producer);
    op->erase();
    for (Operation *producer : producers)
      if (producer->use_empty() && producer->getNumRegions() == 0 &&
          root->isProperAncestor(producer) && isMemoryEffectFree(producer))
        worklist.push_back(producer);
  }
}

} // namespace lens
