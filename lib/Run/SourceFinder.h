#ifndef LENS_RUN_SOURCEFINDER_H
#define LENS_RUN_SOURCEFINDER_H

#include "lib/Diff/Provenance.h"
#include "lib/Run/PrintedIR.h"

namespace lens {

/// What is known of one op during a step. It outlives the op, whose address may
/// be used again. Its id is its index in the tracker's list.
struct TrackedOp {
  mlir::Location location;
  mlir::OperationName name;
  /// The op that this one was made for or copied from.
  Id source = noId;
  /// The printed op of the input at which the chain of those sources ends.
  OpIndex input = noId;
  /// The op that took over its uses.
  Id successor = noId;
  /// For an op of the input, one use: the user, and which operand it is.
  Id user = noId;
  unsigned operand = 0;
  Id event = noId;
  /// In a step that runs on each function by itself, its function.
  Id member = noId;
  Origin origin = Origin::Unknown;
  bool hasEnded = false;
};

/// Finds the op of the step's input that each op stems from, and guesses where
/// nothing was observed.
class SourceFinder {
public:
  /// The first `inputs` ops are those of the input. The first `printedInputs`
  /// of them are printed, and their id is their `OpIndex`.
  SourceFinder(llvm::MutableArrayRef<TrackedOp> tracked, Id inputs,
               Id printedInputs)
      : tracked(tracked), inputs(inputs), printedInputs(printedInputs) {}

  /// Guesses are made near the last answer, so ask in the order of the result.
  /// They stay within `member`, so that no function's depend on another.
  OpLink trace(Id id, Id member);

private:
  Id guessSource(const TrackedOp &entry, Id member);
  Id claimByName(Id member, mlir::Attribute location, mlir::OperationName name);
  void listCandidates();

  struct Candidates {
    SmallVector<OpIndex, 1> ended;
    SmallVector<OpIndex, 1> living;
  };

  llvm::MutableArrayRef<TrackedOp> tracked;
  Id inputs;
  Id printedInputs;
  OpIndex cursor = 0;
  DenseMap<std::pair<Id, mlir::Attribute>, Candidates> byLocation;
  /// Ended ops, last first. A null location stands for any.
  DenseMap<std::tuple<Id, mlir::Attribute, mlir::OperationName>,
           SmallVector<OpIndex, 1>>
      unclaimed;
};

} // namespace lens

#endif
