// Finds out why a pipeline does not rewrite an op of a document.

#ifndef LENS_SERVER_TRACE_WHYNOTREWRITTEN_H
#define LENS_SERVER_TRACE_WHYNOTREWRITTEN_H

#include "lib/Trace/RewriteVerdict.h"
#include "lib/Trace/SourceMap.h"
#include "server/pool/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

struct PatternTry {
  std::string pattern;
  /// The op itself, an implicit op inside it, or an op made from it.
  std::string op;
  bool isDirect = true;
  bool hasApplied = false;
  std::string reason;
};

/// What one step did to the op.
struct StepExplanation {
  StepName step;
  RewriteVerdict verdict = RewriteVerdict::NoPattern;
  Fate fate = Fate::Kept;
  std::vector<PatternTry> tries;
  /// The names of the ops that take its place, once each.
  std::vector<std::string> replacements;
  /// The link to one of those is a guess.
  bool areReplacementsInferred = false;
  /// Why the pass failed, and whether it was for this op.
  std::string error;
  bool isIllegal = false;
};

/// Explains what one step did to any number of ops of its input.
class StepExplainer {
public:
  /// `withDeclined` is the step's provenance with the patterns that declined,
  /// and is null after a crash.
  StepExplainer(const SourceMap &sources, size_t step,
                const Provenance *withDeclined);

  StepExplanation explain(OpIndex input) const;

private:
  void addFate(OpIndex input, StepExplanation &explanation) const;

  const SourceMap &sources;
  size_t step;
  const Provenance *withDeclined;
  /// Each op of the input with each of its descendants in the result, sorted.
  std::vector<std::pair<OpIndex, OpIndex>> descendants;
};

struct OpExplanation {
  /// The op's name and first line, as printed. For one that is not printed,
  /// such as an implicit terminator, they are those of the op around it.
  std::string name;
  std::string text;
  /// They end where the op is gone, or a pass has failed.
  std::vector<StepExplanation> steps;
};

/// Runs the pipeline on the chunk of `op`, without any other functions that are
/// broken.
Expected<OpExplanation> explainOp(WorkerPool &workers, const Snapshot &snapshot,
                                  Id op, const PipelineChoice &pipeline,
                                  const std::stop_token &stop);

} // namespace lens

#endif
