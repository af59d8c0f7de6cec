// Follows an op through the steps of a trace, in both directions.

#ifndef LENS_TRACE_LINEAGE_H
#define LENS_TRACE_LINEAGE_H

#include "lib/Diff/Diff.h"

namespace lens {

/// The provenance of a trace's input, and then of each step that succeeded.
using TraceLinks = ArrayRef<const Provenance *>;

/// An op in the result of a step. Steps count from 1, with the input as 0.
struct OpAt {
  size_t step = 0;
  OpIndex op = noId;
};

enum class Certainty : uint8_t { Exact, Inferred, Lost };

StringRef nameOf(Certainty certainty);

/// The op of the trace's input that another stems from, unless that is lost.
struct Root {
  OpIndex op = noId;
  /// That of the weakest link on the way.
  Certainty certainty = Certainty::Exact;
};

Root rootOf(TraceLinks links, OpAt op);

/// `op` and its ancestors, at each step that changed anything, oldest first.
/// They begin at the input, unless one of them has no source.
std::vector<OpAt> ancestorsOf(TraceLinks links, OpAt op);

/// What `ops` of step `from` have become by step `to`, in order: themselves,
/// the ops made from them, and those that they were merged into.
std::vector<OpIndex> descendantsOf(TraceLinks links, size_t from,
                                   std::vector<OpIndex> ops, size_t to);

/// Its ancestor at an earlier step, or its descendants at a later one.
std::vector<OpIndex> relativesOf(TraceLinks links, OpAt op, size_t step);
/// The op that best stands for it at another step. If it has no ancestor or
/// descendant there, this is one of a neighbouring op.
OpIndex counterpartOf(TraceLinks links, OpAt op, size_t step);
/// Links from step `to` straight back to the earlier `from`, without events.
Provenance linkAcross(TraceLinks links, size_t from, size_t to);

/// The patterns that led from its source to an op of the result, in order.
std::vector<StringRef> patternsBehind(const Provenance &step, OpIndex op);
/// The ops of the input that were merged into `op`, other than its source.
std::vector<OpIndex> mergedInto(const Provenance &step, OpIndex op);
/// Where an op of the input is in the result, or `noId` if it was erased.
OpIndex survivorOf(const Provenance &step, OpIndex source);

enum class Fate : uint8_t { Kept, Changed, Moved, Erased, Created };

StringRef nameOf(Fate fate);
/// For an op of the result. One that was rebuilt counts as created.
Fate fateOfResult(const Provenance &step, const Diff &diff, OpIndex op);

/// Which of the trace's `input` ops is `op` of the user's file, or else the
/// nearest around it.
OpIndex findWritten(const Listing &file, Id op, ArrayRef<OpLink> input);
/// Which of a step's `ops` a line of its listing belongs to.
OpIndex findPrinted(const Listing &printed, unsigned line,
                    ArrayRef<OpLink> ops);

} // namespace lens

#endif
