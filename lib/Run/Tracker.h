// Follows ops through one step, without touching them.

#ifndef LENS_RUN_TRACKER_H
#define LENS_RUN_TRACKER_H

#include "lib/Run/Hooks.h"
#include "lib/Run/PatternLog.h"
#include "lib/Run/Payload.h"
#include "lib/Run/SourceFinder.h"

namespace lens {

/// Stands for the name of a pattern.
constexpr StringLiteral foldName = "fold";

/// Observes this thread from its construction until it is finished, so the
/// passes must run in a context without threads.
class Tracker final : RewriteObserver {
public:
  enum class Mode : uint8_t {
    /// For an MLIR that cannot be observed: all links are guessed afterwards.
    Blind,
    Applied,
    AppliedAndDeclined,
  };

  /// `input` is all that is printed of some top-level ops.
  /// A pass that `isNested` runs on each of their members by itself.
  Tracker(ArrayRef<PrintedOp> input, Mode mode, bool isNested);

  /// Has `copy` stand for an op of the input, whatever has become of that.
  void reinstate(OpIndex input, mlir::Operation *copy);

  /// Whether there is an op at that address, which this has seen.
  bool knows(mlir::Operation *op) const { return living.contains(op); }
  /// The op of the input that it was seen to stem from, or `noId`.
  OpIndex inputOf(mlir::Operation *op) const;

  /// Without a `result`, there are only the events.
  Provenance finish(ArrayRef<PrintedOp> result) &&;

private:
  void onCreated(mlir::Operation *op, mlir::Operation *original) override;
  void onDestroyed(mlir::Operation *op) override;
  void onReplaced(mlir::Operation *op, mlir::ValueRange values) override;
  void onSearchBegin(mlir::Operation *op,
                     mlir::PatternRewriter &rewriter) override;
  void onPatternBegin(const mlir::Pattern &pattern) override {
    log.beginPattern(pattern);
  }
  void onPatternMatched() override { log.matchPattern(); }
  void onPatternFailed() override { log.failPattern(); }
  void onSearchEnd(bool hasApplied) override;
  void onDriverBegin(Driver driver) override;
  void onDriverEnd(Driver driver, DriverEnd end) override;
  void onFoldBegin(mlir::Operation *op) override { folding = op; }
  void onFoldEnd(FoldEnd end) override;
  void onFoldUndone() override;
  void onTransformBegin(mlir::Operation *op,
                        ArrayRef<Handle> operands) override;
  void onTransformEnd(const TransformEnd &end) override;

  /// A transform op that is running.
  struct Transform {
    StringRef name;
    Payload payload;
    /// By the payload op, and the event that has made the source.
    DenseMap<std::pair<Id, Id>, Id> events;
  };

  /// Starts to track the op if it is new.
  Id idOf(mlir::Operation *op);
  Id memberOf(mlir::Operation *op);
  void attribute(Id id, Id source);
  void attributeToPayload(Id id, Id original);
  /// For each tracked op, its own index in the result or that of its
  /// replacement.
  std::vector<OpIndex> findReplacements(ArrayRef<PrintedOp> result,
                                        ArrayRef<Id> resultIds);

  Mode mode;
  bool isNested;
  PatternLog log;
  std::vector<TrackedOp> tracked;
  /// An op leaves this as it is destroyed, before its address can be used
  /// again.
  DenseMap<mlir::Operation *, Id> living;
  Id printedInputs;
  Id inputs;
  /// The first op that was created after the last rewrite had ended.
  Id firstRecent;
  std::vector<Transform> transforms;
  mlir::Operation *folding = nullptr;
  /// The op that the driver is making constants for, or `noId`; and the last
  /// fold.
  Id folded = noId;
  Id foldEvent = noId;
};

} // namespace lens

#endif
