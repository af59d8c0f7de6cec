// Keeps note of what a pass is working on, for the case that it crashes.

#ifndef LENS_RUN_CURRENTWORK_H
#define LENS_RUN_CURRENTWORK_H

#include "lib/Run/Hooks.h"

namespace lens {

/// Observes this thread for as long as it lives. It keeps only what the context
/// owns, since the IR may be in any state when the notes are read.
class CurrentWork final : RewriteObserver {
public:
  struct Op {
    StringRef name;
    mlir::LocationAttr location;

    /// The file and line of its location, or else line 0.
    std::pair<StringRef, unsigned> place() const;
  };
  /// As in a `Crash`.
  struct Summary {
    StringRef innerPass;
    StringRef function;
    StringRef pattern;
    Op op;
    Op transform;
    Op lastTouched;
  };

  CurrentWork() { startObserving(); }

  /// Safe in a signal handler, as is `place`.
  Summary summarize() const;

private:
  struct Task {
    enum class Kind : uint8_t { Pass, Transform, Rewrite };
    Kind kind = Kind::Pass;
    /// Of the pass or the pattern. Empty between two patterns.
    StringRef name;
    Op op;
    StringRef function;
  };

  void onCreated(mlir::Operation *op, mlir::Operation *) override { touch(op); }
  void onReplaced(mlir::Operation *op, mlir::ValueRange) override { touch(op); }
  void onDestroyed(mlir::Operation *op) override;
  void onPassBegin(const mlir::Pass &pass, mlir::Operation *op) override;
  void onPassEnd(bool) override { --depth; }
  void onTransformBegin(mlir::Operation *op, ArrayRef<Handle>) override;
  void onTransformEnd(const TransformEnd &) override { --depth; }
  void onSearchBegin(mlir::Operation *op, mlir::PatternRewriter &) override {
    begin(Task::Kind::Rewrite, "", op);
  }
  void onPatternBegin(const mlir::Pattern &pattern) override;
  void onPatternMatched() override { innermost().name = ""; }
  void onPatternFailed() override { innermost().name = ""; }
  void onSearchEnd(bool) override { --depth; }
  void onFoldBegin(mlir::Operation *op) override {
    begin(Task::Kind::Rewrite, "fold", op);
  }
  void onFoldEnd(FoldEnd) override { --depth; }

  void begin(Task::Kind kind, StringRef name, mlir::Operation *op);
  Task &innermost() { return tasks[std::min(depth, tasks.size()) - 1]; }
  void touch(mlir::Operation *op);
  StringRef functionAround(mlir::Operation *op);

  /// Outermost first. Any deeper ones take turns in the last.
  std::array<Task, 256> tasks;
  size_t depth = 0;
  Op lastTouched;
  /// The last that was looked up.
  mlir::Operation *function = nullptr;
  StringRef functionName;
};

} // namespace lens

#endif
