// Pipelines that are applied to a document's text.

#ifndef LENS_SERVER_EDIT_TRANSFORMS_H
#define LENS_SERVER_EDIT_TRANSFORMS_H

#include "lib/Edit/Transformed.h"
#include "server/pool/WorkerPool.h"
#include "server/support/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

class Transformer;

/// Applies or tries each pipeline of `job`, in a worker or with a tool.
/// `explain` may add to the error of one that fails.
Error runTransformJob(const TransformJob &job, Transformer &transformer,
                      function_ref<void(TransformJob::Reply &)> onResult,
                      function_ref<Error(Error)> explain = nullptr);

/// What a pipeline is applied to.
struct PipelineTarget {
  /// `noId` for the whole document.
  Id function = noId;
  /// Stands for the function's whole chunk.
  bool isWholeModule = false;
};

/// There are no edits if nothing changes.
Expected<Transformed> applyPipeline(WorkerPool &workers,
                                    const Snapshot &snapshot,
                                    StringRef pipeline, PipelineTarget target,
                                    const std::stop_token &stop);

struct OfferedPass {
  std::string name;
  /// It cannot do its work within the function.
  bool needsWholeModule = false;
};

/// Finds the passes that can be applied to a function and would change it, by
/// trying likely ones. Safe on any thread.
class PassTrials {
public:
  explicit PassTrials(WorkerPool &workers) : workers(workers) {}

  /// Those found by the deadline, for the function at `cursor`.
  std::vector<OfferedPass> passesAt(const SnapshotPtr &snapshot, Offset cursor,
                                    Deadline deadline,
                                    const std::stop_token &stop);

private:
  WorkerPool &workers;
  BackgroundAnswers<std::vector<OfferedPass>> answers;
};

} // namespace lens

#endif
