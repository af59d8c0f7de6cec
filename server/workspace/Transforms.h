// Pipelines that are applied to a document's text.

#ifndef LENS_SERVER_WORKSPACE_TRANSFORMS_H
#define LENS_SERVER_WORKSPACE_TRANSFORMS_H

#include "server/worker/WorkerPool.h"
#include "server/workspace/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// The edits that apply `pipeline` to `function`, or with `noId` to the whole
/// document. There are none if nothing changes.
Expected<std::vector<Edit>> applyPipeline(WorkerPool &workers,
                                          const Snapshot &snapshot,
                                          StringRef pipeline, Id function,
                                          const std::stop_token &stop);

/// Finds the passes that can be applied to a function and would change it, by
/// trying likely ones. Safe on any thread.
class PassTrials {
public:
  explicit PassTrials(WorkerPool &workers) : workers(workers) {}

  /// Those found by the deadline, for the function at `cursor`.
  std::vector<std::string> passesAt(const SnapshotPtr &snapshot, Offset cursor,
                                    Deadline deadline,
                                    const std::stop_token &stop);

private:
  WorkerPool &workers;
  BackgroundAnswers<std::vector<std::string>> answers;
};

} // namespace lens

#endif
