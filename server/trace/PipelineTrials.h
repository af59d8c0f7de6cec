// Tries whole pipelines on the input of a trace, for the searches that complete
// a lowering.

#ifndef LENS_SERVER_TRACE_PIPELINETRIALS_H
#define LENS_SERVER_TRACE_PIPELINETRIALS_H

#include "lib/Pipeline/FilePipeline.h"
#include "lib/Trace/LeftOps.h"
#include "server/trace/TraceSource.h"

namespace lens {

class WorkerPool;

/// A trace whose input has parsed, and a pipeline to start from.
struct TracedPipeline {
  WorkerPool &workers;
  const TraceSource &source;
  const Trace &trace;
  const PipelineChoice &choice;

  std::vector<PassCall> calls() const;
};

/// Passes to put into a pipeline.
struct Insertion {
  /// The index of the call that they go before.
  size_t call = 0;
  /// Each as it would be typed. One may be a list of passes that go together.
  std::vector<std::string> passes;

  std::string text() const { return llvm::join(passes, ","); }
  std::vector<PassCall> applyTo(ArrayRef<PassCall> calls) const;
};

struct TrialResult {
  OpCensus ops;
  /// As in `PassEffect`.
  int64_t functions = 0;

  size_t count(const std::string &op) const;
  std::vector<std::string> names() const;
  OpCensus strays(LoweringTarget target) const;
};

/// Runs the trace's pipeline with insertions. It remembers all results.
class PipelineTrials {
public:
  /// With `maySample`, a large input is replaced by a sample, if there is one.
  PipelineTrials(const TracedPipeline &traced, bool maySample,
                 std::stop_token stop);

  /// Runs those that are not known yet in one job, which is quicker.
  void prepare(ArrayRef<Insertion> insertions);
  /// Null if the pipeline fails or changes nothing.
  const TrialResult *resultOf(const Insertion &insertion);

  const TrialResult &input() const { return unchanged; }
  bool isSample() const { return sampleSource != nullptr; }
  bool isStopped() const { return stop.stop_requested(); }

  const std::vector<PassCall> calls;

private:
  void takeSample(const TracedPipeline &traced);
  std::string spell(const Insertion &insertion) const;

  const TraceSource *source;
  std::shared_ptr<TraceSource> sampleSource;
  Trace trace;
  std::stop_token stop;
  TrialResult unchanged;
  std::map<std::string, std::optional<TrialResult>> results;
};

} // namespace lens

#endif
