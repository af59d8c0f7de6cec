// Where the ops of a step's result came from, and what its patterns did.

#ifndef LENS_DIFF_PROVENANCE_H
#define LENS_DIFF_PROVENANCE_H

#include "lib/Syntax/Listing.h"

namespace lens {

/// An op's place among those that start a line of printed IR. It follows from
/// the IR alone, so a step that is run again gives the same. An op that is not
/// printed, such as an implicit terminator, counts as the op around it.
using OpIndex = Id;

enum class Origin : uint8_t {
  /// It is the very op that was there before, though it may have changed.
  Kept,
  /// A pattern, a fold or a rewriter made it for its source, or it is a copy.
  Created,
  /// It is new, and its location and place suggest its source.
  Inferred,
  /// It is new, and has no source.
  Unknown,
};

struct OpLink {
  /// In the step's result, from 0.
  unsigned line = 0;
  /// An `OpIndex` in the step's input. For the trace's own input, this is the
  /// offset of the op's name in the user's file, or `noId` if it has no place.
  Id source = noId;
  /// The pattern that created the op, as an index into the events.
  Id event = noId;
  Origin origin = Origin::Unknown;
};

/// An op of the input that is gone, and lives on in `op` of the result, whose
/// link names another: it was fused into that, or replaced by it.
struct Merge {
  OpIndex source = noId;
  OpIndex op = noId;
};

enum class PatternOutcome : uint8_t {
  Applied,
  Declined,
  /// It matched, and then a conversion undid its work.
  RolledBack,
};

/// One try of one pattern on one op.
struct PatternEvent {
  /// These are indices into the provenance's words. The reason is empty for one
  /// that applied, or that declined and gave none.
  Id pattern = 0;
  Id opName = 0;
  Id reason = 0;
  /// In the step's input: the op, or else the one that it stems from.
  OpIndex root = noId;
  /// The event that created the op, if a pattern of this step did.
  Id cause = noId;
  PatternOutcome outcome = PatternOutcome::Applied;
};

struct Provenance {
  /// By `OpIndex` in the result. Empty if the step failed. It may be empty if
  /// each op is kept, and in its place.
  std::vector<OpLink> ops;
  /// In the order of their sources.
  std::vector<Merge> merges;
  /// In the order of their roots, and then of time. Those that did not apply
  /// are here only if they were asked for, and then once for each reason.
  std::vector<PatternEvent> events;
  /// The first is empty.
  std::vector<std::string> words = {""};

  /// The op of the input on which a conversion gave up, or the one that this
  /// stems from; and its name, among the words.
  OpIndex illegalOp = noId;
  Id illegalOpName = 0;
  /// False if the step ran in another program, or if this MLIR does not let us
  /// watch. There are no events then, and each link is a guess.
  bool isObserved = true;
};

} // namespace lens

#endif
