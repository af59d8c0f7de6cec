// Lets us see inside stock passes, in a release build of MLIR.

#ifndef LENS_RUN_HOOKS_H
#define LENS_RUN_HOOKS_H

#include "lib/Support/LLVM.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/PassManager.h"

namespace lens {

/// What applies patterns.
enum class Driver : uint8_t { Greedy, Walk, Conversion };

/// A greedy driver fails by not converging.
enum class DriverEnd : uint8_t { Done, Failed, FailedAndUndone };

/// What the greedy driver changes by itself.
enum class Cleanup : uint8_t { DeadCode, Constants, Regions };

enum class FoldEnd : uint8_t { Declined, InPlace, Replaces };

/// What a handle of a transform script stands for at one time.
struct Handle {
  mlir::Value value;
  /// In an operand, the ops and values may have been destroyed.
  SmallVector<mlir::Operation *> ops;
  SmallVector<mlir::Value, 0> values;
  SmallVector<mlir::Attribute, 0> parameters;
  /// The transform op that has consumed it or its payload, or null.
  mlir::Operation *consumer = nullptr;
};

struct TransformEnd {
  /// The op that its failure comes from, which is itself or one inside it; and
  /// how many transform ops have begun since that did. Null if it has
  /// succeeded.
  mlir::Operation *culprit = nullptr;
  size_t opsSinceCulprit = 0;
  bool mayHaveChangedIR = false;
  /// That of a failure which the script may yet suppress. Any other has been
  /// emitted as a diagnostic.
  std::string message;
  /// Empty if it has failed.
  std::vector<Handle> results;
};

/// Observes what MLIR does on one thread. It must change nothing. Of several
/// observers, the latest is told first.
class RewriteObserver {
public:
  RewriteObserver() = default;
  RewriteObserver(const RewriteObserver &) = delete;
  virtual ~RewriteObserver() { stopObserving(); }

  /// `original` is null unless the op is a copy.
  virtual void onCreated(mlir::Operation *, mlir::Operation * /*original*/) {}
  virtual void onDestroyed(mlir::Operation *) {}
  virtual void onReplaced(mlir::Operation *, mlir::ValueRange) {}
  /// A conversion has replaced or erased the op, but may keep it until it ends.
  virtual void onConverted(mlir::Operation *) {}

  /// For the managers that were given to `observePasses`.
  virtual void onPassBegin(const mlir::Pass &, mlir::Operation *) {}
  virtual void onPassEnd(bool /*hasFailed*/) {}
  /// The sequence at which a script starts is left out.
  virtual void onTransformBegin(mlir::Operation *,
                                ArrayRef<Handle> /*operands*/) {}
  virtual void onTransformEnd(const TransformEnd &) {}
  virtual void onDriverBegin(Driver) {}
  virtual void onDriverEnd(Driver, DriverEnd) {}
  virtual void onCleanup(Cleanup) {}

  /// A driver tries its patterns on one op. Each try begins, and then fails or
  /// matches. One that has matched still fails if the driver cannot legalize
  /// its result, which it does by trying patterns on that meanwhile.
  virtual void onSearchBegin(mlir::Operation *, mlir::PatternRewriter &) {}
  virtual void onPatternBegin(const mlir::Pattern &) {}
  virtual void onPatternMatched() {}
  virtual void onPatternFailed() {}
  virtual void onSearchEnd(bool /*hasApplied*/) {}

  /// A driver tries to fold an op. It makes any constants after the end.
  virtual void onFoldBegin(mlir::Operation *) {}
  virtual void onFoldEnd(FoldEnd) {}
  /// The driver could not use the result of the last fold.
  virtual void onFoldUndone() {}

  /// No pattern or fold is at work, so the IR is whole. This comes before each
  /// search, fold and cleanup, with the op that it is about, if any. It also
  /// comes as a pass, a transform op or a driver begins or ends.
  virtual void onPause(mlir::Operation * /*next*/) {}

protected:
  void startObserving();
  void stopObserving();
  /// Whether a pattern or a fold is at work, which may run a driver itself.
  static bool isInRewrite();

private:
  friend struct Observers;
  RewriteObserver *earlier = nullptr;
};

/// Has observers told of the manager's passes.
void observePasses(mlir::PassManager &manager);

/// While this is on, drivers apply nothing and transform ops fail. A conversion
/// takes all further ops as legal, and so commits what it has done.
void skipRewrites(bool isOn);

/// Whether the library that is loaded calls our hooks. It does not if it was
/// linked to bind its own functions directly.
bool canObserveRewrites(mlir::MLIRContext &context);

} // namespace lens

#endif
