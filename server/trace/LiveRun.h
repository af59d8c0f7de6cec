// A trace that workers have run, with what a later run can reuse of it.

#ifndef LENS_SERVER_TRACE_LIVERUN_H
#define LENS_SERVER_TRACE_LIVERUN_H

#include "lib/Trace/Splice.h"
#include "lib/Trace/Trace.h"
#include "server/pool/RunJobs.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// The result of a step as bytecode, from which a worker can go on.
struct Checkpoint {
  struct Bytecode {
    std::vector<std::string> chunks;
    /// How many edits the file had had when this was written.
    size_t moves = 0;
  };
  struct Member {
    std::shared_ptr<const Bytecode> bytecode;
    Id position = 0;
  };

  /// One of the two is set.
  std::shared_ptr<const Bytecode> whole;
  std::vector<Member> members;
};

/// All that a worker needs to start in the middle of a pipeline.
struct Checkpoints {
  /// Null where there is none. Steps beyond its end have none either.
  std::vector<std::shared_ptr<const Checkpoint>> byStep;
  /// The edits of the file since the oldest checkpoint.
  std::vector<Move> moves;
  /// Those that parsing the file loads.
  LoadedDialects inputDialects;
  /// What a later worker must keep away from.
  std::vector<ChunkCrash> crashes;

  const Checkpoint *find(size_t step) const {
    return step < byStep.size() ? byStep[step].get() : nullptr;
  }
  /// Drops the earliest until the rest take no more than `bytes`.
  void trim(size_t bytes);
};

/// What decides whether a step's result can be reused.
struct StepMemo {
  /// Of each op's location.
  std::shared_ptr<const std::vector<Place>> places;
  /// Null if the result cannot be split into members.
  std::shared_ptr<const ModuleLayout> layout;
  /// For each of the layout's members. Empty if nothing has changed.
  std::vector<OpCounts> counts;
  /// Whether the result spells out places in the file, which any edit outdates.
  bool namesFile = false;
};

bool namesFile(StringRef text, StringRef name);

struct LiveRun {
  SnapshotPtr file;
  PipelineChoice pipeline;
  /// Whether memos and checkpoints are kept.
  bool isReusable = false;
  Trace trace{{.hasPipeline = true,
               .hasTimes = true,
               .hasPatterns = true,
               .canReplay = true}};
  /// For each step that has succeeded.
  std::vector<StepMemo> memos;
  Checkpoints checkpoints;
  /// Those that are loaded when the first step starts.
  LoadedDialects dialects;

  /// Whether any pass would do the same to the result of `step` in both runs.
  bool hasSameResult(const LiveRun &other, size_t step) const;
  /// Whether the pass has succeeded, said nothing, and stayed inside the
  /// members of the module.
  bool canSplice(size_t step) const;

  // Each of these ends the next step, which has been announced.

  void append(StepEnded ended, std::optional<std::string> ir);
  /// Takes the step from a run in which it had the same input.
  void appendReused(const LiveRun &earlier);
  /// Takes some members from `earlier` and the others from `freshStep` of
  /// `fresh`, if that can be done. The time is that of the earlier run, which
  /// was on the whole module.
  bool appendSpliced(const LiveRun &earlier, const LiveRun &fresh,
                     size_t freshStep, ArrayRef<Pick> picks);
};

} // namespace lens

#endif
