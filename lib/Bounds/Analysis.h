// An abstract interpreter. It walks the IR in the order of execution, and tells
// the solver what each op means. Ranges show that arithmetic does not wrap,
// which makes it a relation, and relations in turn tighten ranges.

#ifndef LENS_BOUNDS_ANALYSIS_H
#define LENS_BOUNDS_ANALYSIS_H

#include "lib/Bounds/Solver.h"
#include "mlir/IR/IntegerSet.h"

namespace lens::bounds {

/// A variable that takes the values from the largest of `lowers`, in steps, to
/// below the smallest of `uppers`: that of a loop, or a GPU id.
struct Counter {
  VarId var;
  SmallVector<Linear, 1> lowers;
  SmallVector<Linear, 1> uppers;
  Linear step;
};

/// What an access covers of one dimension.
struct Coverage {
  unsigned dim;
  Linear size;
  /// The first and the last index. They may be in either order.
  Linear first;
  Linear last;
  /// Nothing is covered if this is 0.
  Linear count = 1;
  /// The operand that is the first index, if there is one.
  mlir::Value index;
  /// A mask or padding makes it harmless to leave the dimension.
  bool isGuarded = false;
  bool isProvedInside = false;
  bool isProvedOutside = false;
  Knowledge reach;
};

struct AccessRecord {
  mlir::Value shaped;
  /// The dimensions that are not proved to be in bounds.
  SmallVector<Coverage, 0> dims;
  /// The range of each counter under the conditions around the access.
  SmallVector<std::pair<VarId, Interval>, 0> counterRanges;
};

/// What is known along one edge into a value or size with several sources.
struct Flow {
  Knowledge known;
  Congruence congruence;
  Linear exact = Linear::invalid();
  Linear modular = Linear::invalid();
  /// Where to widen to first, in a loop.
  Interval ceiling;

  Flow join(const Flow &other) const;
};
using Flows = SmallVector<Flow, 0>;

/// An integer, or one dynamic size of a shaped value.
struct Slot {
  /// The index of the value in its list.
  unsigned position;
  std::optional<int64_t> dim;
};

/// The x, y or z of a grid, a block or a cluster. What is not known is invalid.
struct LaunchAxis {
  Linear id = Linear::invalid();
  Linear size = Linear::invalid();
};

class Analysis {
public:
  /// `root` must be valid.
  explicit Analysis(mlir::Operation *root);

  std::optional<VarId> find(mlir::Value value,
                            std::optional<int64_t> dim = {}) const;

  Solver solver;
  /// By the loop, launch or kernel that runs them.
  DenseMap<mlir::Operation *, SmallVector<Counter, 0>> counters;
  DenseMap<mlir::Operation *, AccessRecord> accesses;
  /// The operands of an op that the conditions around it narrow.
  DenseMap<mlir::Operation *, SmallVector<std::pair<VarId, Knowledge>, 0>>
      guardedUses;
  /// The constraints of each `affine.if`: forms that are at least 0.
  DenseMap<mlir::Operation *, SmallVector<Linear, 0>> constraints;
  /// For a function, the first op of its body in which the program may be
  /// ended.
  DenseMap<mlir::Operation *, mlir::Operation *> firstExits;

private:
  // Analysis.cpp: the walk, and the variables.
  void visit(mlir::Operation *op);
  void visitOps(mlir::Block &block);
  void visitOpaqueRegions(mlir::Operation *op);
  void recordExit(mlir::Operation *op);
  void recordGuardedUses(mlir::Operation *op);
  VarId define(mlir::Value value, std::optional<int64_t> dim = {});
  void defineUnknown(mlir::ValueRange values, UnboundedReason::Kind why);
  /// Says that `var` is `form`, which wraps around unless `isExact`.
  void equate(VarId var, const Linear &form, mlir::Operation *cause,
              bool isExact = true);
  /// Ends the definition of the variables from `first` on.
  void finishDefinitions(VarId first);
  /// Under conditions that give a memref elements, assumes that it fits in
  /// memory.
  void limitSizesIfNotEmpty(mlir::Value shaped, mlir::Operation *cause);
  unsigned widthOf(mlir::Type integerOrIndex) const;
  /// For a number that an op or a type holds. It is invalid unless it fits.
  Linear formOfIndex(int64_t constant) const;
  /// These are invalid for what is not an integer of up to 64 bits.
  Linear formOf(mlir::OpFoldResult value);
  Linear formOf(mlir::Value value, std::optional<int64_t> dim);
  Linear formOf(mlir::AffineExpr expression, unsigned dimCount,
                ArrayRef<Linear> operands, mlir::Operation *cause);
  /// A new variable with the range of an operation that is not linear.
  Linear approximate(mlir::AffineExprKind kind, const Linear &left,
                     const Linear &right, mlir::Operation *cause);
  SmallVector<Linear, 1> formsOf(mlir::AffineMap map, mlir::ValueRange operands,
                                 mlir::Operation *cause);
  std::optional<Wide> constantOf(const Linear &form) const;
  bool isNonNegative(const Linear &form) const {
    return solver.minimum(form).value >= 0;
  }

  // Arithmetic.cpp: integers.
  /// Returns whether `InferIntRangeInterface` may narrow the result further.
  bool defineScalar(mlir::Operation *op, VarId var);
  bool defineLinear(mlir::Operation *op, VarId var);
  bool defineDivision(mlir::Operation *op, VarId var);
  bool defineCast(mlir::Operation *op, VarId var);
  void limitByBasis(mlir::Operation *op, VarId var);
  bool defineExtreme(mlir::Operation *op, VarId var);
  void chooseAmong(VarId var, ArrayRef<Linear> forms, bool isMin,
                   mlir::Operation *cause);
  void inheritWhyUnbounded(mlir::Operation *op, VarId var);

  // Ranges.cpp: the ops that `InferIntRangeInterface` has models for.
  void inferRanges(mlir::Operation *op);
  mlir::ConstantIntRanges bitsOf(mlir::Value value);

  // Sizes.cpp: shaped values, and the ops that ValueBounds has models for.
  void defineSize(mlir::Operation *op, VarId var);
  bool defineSizeQuery(mlir::Operation *op, VarId var);
  bool defineLinalgIndex(mlir::Operation *op, VarId var);
  void askValueBounds(mlir::Operation *op, VarId var);

  // Conditions.cpp
  void assume(mlir::Value condition, bool isTrue, mlir::Operation *cause,
              unsigned depth = 0);
  void assumeInSet(mlir::Operation *affineIf, bool isTrue);
  void decideComparison(mlir::Operation *op, VarId var);

  // Branches.cpp: where control flow meets.
  static SmallVector<Slot> slotsOf(mlir::TypeRange types);
  /// One for each slot of the receivers. A missing sender is unknown.
  Flows flowsOf(mlir::ValueRange senders, mlir::TypeRange receivers);
  /// Forms with variables from `visibleEnd` on mean nothing to the receivers.
  void defineJoin(mlir::ValueRange receivers, ArrayRef<Flows> incoming,
                  VarId visibleEnd, mlir::Operation *cause);
  void visitSelect(mlir::Operation *op);
  void visitChoice(mlir::Operation *op);

  // Blocks.cpp
  void visitRegion(mlir::Region &region);

  // Loops.cpp
  /// Analyses a body, given the values that it carries, and gives all that can
  /// then be carried. The flag says that the given ones are known to hold.
  using Iteration = function_ref<Flows(const Flows &, bool)>;
  void solveLoop(Flows carried, Iteration iterate);
  void defineCarried(mlir::ValueRange arguments, ArrayRef<Flow> flows,
                     mlir::Operation *cause);
  /// Gives the range of the number of trips.
  Interval defineCounter(mlir::Operation *owner, mlir::Value value,
                         Counter counter);
  Counter counterOf(mlir::Operation *loop, unsigned position);
  void visitFor(mlir::Operation *op);
  void visitParallel(mlir::Operation *op);
  void visitWhile(mlir::Operation *op);
  Interval growthOf(const Linear &form, VarId carried,
                    unsigned depth = 0) const;

  // Kernels.cpp: GPU ids.
  void visitLaunch(mlir::Operation *op);
  void defineKernelIds(mlir::Operation *function);
  bool defineGpuId(mlir::Operation *op, VarId var);

  // Accesses.cpp
  void recordAccess(mlir::Operation *op);
  std::optional<AccessRecord> coverageOf(mlir::Operation *op);

  class ForLoop;
  class BlockWalk;

  DenseMap<std::pair<mlir::Value, int64_t>, VarId> variableOf;
  /// Loops are walked more than once, until this many visits of ops are spent.
  int64_t visitsLeft = 0;
  /// As the data layout around the op that is being visited has it.
  unsigned indexWidth = 64;
  /// Those of the grid, of the block, and then of the cluster.
  std::array<LaunchAxis, 9> launchAxes;
};

} // namespace lens::bounds

#endif
