#ifndef LENS_RUN_EXPANSIONBUILDER_H
#define LENS_RUN_EXPANSIONBUILDER_H

#include "lib/Run/Words.h"
#include "lib/Trace/Expansion.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/MapVector.h"

namespace lens {

/// The ops that have come and gone over some time. Those that did both are left
/// out.
class OpChanges {
public:
  void create(mlir::Operation *op);
  /// Without `isRemoval`, it only counts for an op that is new.
  void destroy(mlir::Operation *op, bool isRemoval = true);
  /// Takes those of the time that follows.
  void append(const OpChanges &later);
  bool empty() const { return made.empty() && removed.empty(); }

private:
  friend class ExpansionBuilder;

  /// Each has its place in the order of creation.
  DenseMap<mlir::Operation *, std::pair<size_t, StringRef>> made;
  std::vector<std::pair<mlir::Operation *, StringRef>> removed;
  size_t created = 0;
};

/// Puts inner steps into a tree, in the order in which they begin.
class ExpansionBuilder {
public:
  /// Adds a step that has ended, inside the one that is open.
  Id add(InnerStep step, const OpChanges &changes);
  /// Later steps go inside this one, until it is closed.
  Id open(InnerStep step);
  /// Returns that step. Its status is that of the steps inside it, if any.
  InnerStep &close(Moment end, StepStatus ownStatus, const OpChanges &own);
  /// Drops the last steps, which a conversion has rolled back.
  void dropStepsAfter(Moment moment);

  Id openStep() const { return current; }
  /// The last step directly inside the open one, or null.
  InnerStep *lastInside();

  Expansion expansion;
  Words words;

private:
  void setTallies(InnerStep &step, const OpChanges &changes);
  Id tallyOf(ArrayRef<StringRef> names);

  Id current = noId;
  std::map<Tally, Id> tallyIds = {{{}, 0}};
};

} // namespace lens

#endif
