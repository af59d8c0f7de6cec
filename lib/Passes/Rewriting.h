// What all of our pattern libraries share.

#ifndef LENS_PASSES_REWRITING_H
#define LENS_PASSES_REWRITING_H

#include "lib/Support/LLVM.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace lens {

/// A reason not to rewrite, in words that the user can act on.
template <typename... Arguments>
Error because(const char *format, Arguments &&...arguments) {
  return createStringError(
      formatv(format, std::forward<Arguments>(arguments)...));
}

/// Tells the rewriter's listener the reason, and fails.
llvm::LogicalResult decline(mlir::Operation *op, Error reason,
                            mlir::RewriterBase &rewriter);

/// Lets `build` add ops just before `op`, verifies them, and erases them again.
/// No listener is notified. Fails with the verifier's message.
Error verifyTrialRewrite(mlir::Operation *op,
                         function_ref<void(mlir::RewriterBase &)> build);

/// Tries the patterns once on each op under `root`, and nothing else: no other
/// op is folded or moved. If `explains`, each reason to decline is a remark.
void applyPatternsOnce(mlir::Operation *root,
                       const mlir::FrozenRewritePatternSet &patterns,
                       bool explains);

/// Erases the unused ops that `isCandidate` picks, and the pure ops that only
/// those used.
void eraseUnused(mlir::Operation *root,
                 function_ref<bool(mlir::Operation *)> isCandidate);

/// The first op under `root` that is `wanted`, in post-order; or null.
template <typename Root>
mlir::Operation *findOp(Root *root,
                        function_ref<bool(mlir::Operation *)> wanted) {
  mlir::Operation *found = nullptr;
  root->walk([&](mlir::Operation *op) {
    found = wanted(op) ? op : nullptr;
    return mlir::WalkResult(llvm::success(!found));
  });
  return found;
}

} // namespace lens

#endif
