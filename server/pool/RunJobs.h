// The jobs that run a pipeline. Their payload is the user's file.

#ifndef LENS_SERVER_POOL_RUNJOBS_H
#define LENS_SERVER_POOL_RUNJOBS_H

#include "lib/Diff/Provenance.h"
#include "lib/Pipeline/FilePipeline.h"
#include "lib/Trace/BufferCause.h"
#include "lib/Trace/Checkpoint.h"
#include "lib/Trace/Expansion.h"
#include <variant>

namespace lens {

struct ScheduledSteps {
  std::vector<StepName> steps;
  /// Those of the input, and those that the passes depend on.
  LoadedDialects dialects;
};

/// Lists the steps of a pipeline, and runs none. It has no payload.
struct ScheduleJob {
  PipelineChoice pipeline;
  /// Those of the input.
  LoadedDialects dialects;

  using Reply = ScheduledSteps;
};

/// The IR that a job starts from. The job runs all later steps, up to those
/// that it is about.
struct RunStart {
  std::string fileName;
  PipelineChoice pipeline;
  /// The step whose result the checkpoint is. Without a checkpoint, this is 0
  /// and the file is parsed.
  size_t step = 0;
  /// One for each chunk.
  std::vector<Assembly> checkpoint;
  /// Unless the hash of the printed IR is this, the job ends without a reply.
  std::optional<uint64_t> expectedHash;
  /// See `Stepper::loadDialects` and `narrowTo`.
  LoadedDialects dialects;
  std::vector<std::string> symbols;
  std::vector<ChunkCrash> crashes;
};

/// A step begins on a chunk. Each reply restarts the clock of the time limit.
struct ChunkStarted {
  unsigned chunk = 0;
};

/// The payload is the IR, if that has changed.
struct StepEnded {
  StepOutcome outcome;
  Provenance provenance;
  /// The checkpoint of each chunk, and the place of each op's location. Both
  /// are empty unless they were asked for and the step has touched the IR.
  std::vector<std::string> bytecode;
  std::vector<Place> places;
  /// See `InnerDumps`.
  std::string innerDumps;
  /// Set for the IR that the job starts from.
  LoadedDialects dialects;
};

/// The payload is a reproducer, or the IR that a failed step has left.
struct TextPrinted {};

struct TrialEnded {
  /// Absent if the pass has failed, or has changed nothing.
  std::optional<PassEffect> effect;
};

struct BuffersExplained {
  std::vector<BufferCause> causes;
};

/// See `ExpandOptions`.
struct InnerProgress {};

using RunEvent = std::variant<ScheduledSteps, ChunkStarted, StepEnded,
                              InnerProgress, Expansion, PrintedMoment,
                              TextPrinted, TrialEnded, BuffersExplained>;

/// Reports the steps from `first` to `last`. The start counts as a step.
struct StepsJob {
  RunStart start;
  size_t first = 0;
  std::optional<size_t> last;
  bool recordsDeclined = false;
  bool keepsCheckpoints = false;
  /// By step. The job ends early at a step whose IR has that hash.
  std::vector<uint64_t> knownResults;

  using Reply = RunEvent;
};

/// Lists the inner steps of `step`.
struct ExpandJob {
  RunStart start;
  size_t step = 0;
  ExpandOptions options;

  using Reply = RunEvent;
};

/// See `printMoments`.
struct MomentsJob {
  RunStart start;
  size_t step = 0;
  std::vector<Moment> moments;

  using Reply = RunEvent;
};

/// Prints a reproducer that runs `step` on one chunk.
struct ReproducerJob {
  RunStart start;
  size_t step = 0;
  unsigned chunk = 0;

  using Reply = RunEvent;
};

/// Finds out why `step`, which bufferizes, makes each allocation and copy.
struct BuffersJob {
  RunStart start;
  size_t step = 0;

  using Reply = RunEvent;
};

/// Tries each pass, or list of passes, by itself on the result of `step`.
struct TrialsJob {
  RunStart start;
  size_t step = 0;
  std::vector<std::string> passes;

  using Reply = RunEvent;
};

/// Prints a sample of the payload, for trials. See `printSample`.
struct SampleJob {
  using Reply = std::monostate;
};

} // namespace lens

#endif
