// What happened to one op over a trace, as plain data.

#ifndef LENS_TRACE_OPHISTORY_H
#define LENS_TRACE_OPHISTORY_H

#include "lib/Trace/SourceMap.h"

namespace lens {

/// What a step did to an op.
struct HistoryEntry {
  /// In the step's result; or if it was erased, in the step's input.
  OpAt op;
  size_t step = 0;
  Fate fate = Fate::Kept;
  /// That of the link to the step before.
  Certainty certainty = Certainty::Exact;
  /// The patterns that created, changed or erased it.
  std::vector<StringRef> patterns;
  /// Other ops of the step's input that were merged into it.
  std::vector<OpAt> merged;
};

/// The step that has made an op. This is 0 if the op was in the input.
struct Maker {
  size_t step = 0;
  /// With `Lost`, the op is first seen after that step, but a log does not show
  /// that the step made it.
  Certainty certainty = Certainty::Exact;
  /// The op in the result of that step, if the step has made it.
  OpIndex op = noId;
};

Maker findMaker(const SourceMap &sources, OpAt op);

struct InnerMaker {
  std::string number;
  StepName name;
};

/// The innermost step inside the maker that is inferred to have made the op.
std::optional<InnerMaker> findInnerMaker(const SourceMap &sources, Maker maker);

/// Steps that left the op alone have no entry. Refers to the trace.
struct OpHistory {
  OpAt op;
  Root root;
  /// Of the op and its ancestors, from the oldest.
  std::vector<HistoryEntry> past;
  /// Of the op and its descendants.
  std::vector<HistoryEntry> future;
  /// At the last step that succeeded.
  std::vector<OpAt> descendants;
};

OpHistory followOp(const SourceMap &sources, OpAt op);

} // namespace lens

#endif
