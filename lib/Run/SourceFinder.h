#ifndef LENS_RUN_SOURCEFINDER_H
#define LENS_RUN_SOURCEFINDER_H

#include "lib/Diff/Provenance.h"
#include "lib/Run/PrintedIR.h"

namespace lens {

/// One op's life during a step. It outlasts the op, and so its address.
struct TrackedOp {
  mlir::Location location;
  mlir::OperationName name;
  /// The life that this one was made for or copied from.
  Id source = noId;
  /// The life that took over its uses.
  Id successor = noId;
  /// For an op of the input, one use: the user's life, and which operand it is.
  Id user = noId;
  unsigned operand = 0;
  Id event = noId;
  /// In a step that runs on each function by itself, the life of its function.
  Id member = noId;
  Origin origin = Origin::Unknown;
  bool hasEnded = false;
};

/// Leads each life back to an op of the step's input, and guesses where nothing
/// was seen.
class SourceFinder {
public:
  /// The first `inputs` lives are those of the input, of which the first
  /// `printedInputs` have their `OpIndex` for an id.
  SourceFinder(llvm::MutableArrayRef<TrackedOp> lives, Id inputs,
               Id printedInputs)
      : lives(lives), inputs(inputs), printedInputs(printedInputs) {}

  /// Guesses are made near the last answer, so ask in the order of the result.
  /// They stay within `member`, so that no function's depend on another.
  OpLink trace(Id id, Id member);

private:
  Id guessSource(const TrackedOp &life, Id member);
  Id claimNamesake(Id member, mlir::Attribute location,
                   mlir::OperationName name);
  void listCandidates();

  struct Candidates {
    SmallVector<OpIndex, 1> ended;
    SmallVector<OpIndex, 1> living;
  };

  llvm::MutableArrayRef<TrackedOp> lives;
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
