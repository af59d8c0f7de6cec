// Finds the pass that a pipeline lacks for each op that is left, and its place.

#ifndef LENS_SERVER_TRACE_MISSINGPASSES_H
#define LENS_SERVER_TRACE_MISSINGPASSES_H

#include "server/trace/PipelineTrials.h"

namespace lens {

/// With these passes, the pipeline was seen to end without the op.
struct MissingPasses {
  /// The first removes the op, and any others lower what that one makes.
  Insertion insertion;
  /// The stray ops that the pipeline then ends with in its place.
  std::vector<std::string> leaves;
  bool isFromSample = false;
};

struct LoweringAdvice {
  /// By the name of the op. One for which no trial has worked is absent.
  std::map<std::string, MissingPasses> byOp;
  bool wasTried = false;
  /// The time ran out before all ops had their trials.
  bool isCut = false;
};

/// Empty unless the trace is a lowering that has come to its end.
LeftOps findLeftOps(const TraceSource &source, const SourceMap &sources);

/// Tries nothing for a log, or for a lowering that is partial.
LoweringAdvice findMissingPasses(const TracedPipeline &traced,
                                 const LeftOps &left,
                                 const std::stop_token &stop);

/// The first step of that call or a later one; or nothing at the end.
std::optional<size_t> firstStepFrom(const Trace &trace, size_t call);

} // namespace lens

#endif
