// Lets us see inside stock passes, in a release build of MLIR.

#ifndef LENS_RUN_HOOKS_H
#define LENS_RUN_HOOKS_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/PatternMatch.h"

namespace lens {

/// Observes what MLIR does on one thread. It must change nothing.
class RewriteObserver {
public:
  virtual ~RewriteObserver() = default;

  /// `original` is null unless the op is a copy.
  virtual void onCreated(mlir::Operation *op, mlir::Operation *original) = 0;
  virtual void onDestroyed(mlir::Operation *op) = 0;
  virtual void onReplaced(mlir::Operation *op, mlir::ValueRange values) = 0;

  /// A driver tries its patterns on one op. Each try begins, and then fails or
  /// matches. One that has matched still fails if the driver cannot legalize
  /// its result, which it does by trying patterns on that meanwhile.
  virtual void onSearchBegin(mlir::Operation *op, mlir::PatternRewriter &) = 0;
  virtual void onPatternBegin(const mlir::Pattern &pattern) = 0;
  virtual void onPatternMatched() = 0;
  virtual void onPatternFailed() = 0;
  virtual void onSearchEnd(bool hasApplied) = 0;

  enum class ConversionEnd : uint8_t { Done, Failed, FailedAndUndone };
  virtual void onConversionBegin() = 0;
  virtual void onConversionEnd(ConversionEnd end) = 0;
};

/// Null ends the observing.
void observeRewrites(RewriteObserver *observer);

/// Whether the library that is loaded calls our hooks. It does not if it was
/// linked to bind its own functions directly.
bool canObserveRewrites(mlir::MLIRContext &context);

} // namespace lens

#endif
