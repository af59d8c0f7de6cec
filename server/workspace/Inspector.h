#ifndef LENS_SERVER_WORKSPACE_INSPECTOR_H
#define LENS_SERVER_WORKSPACE_INSPECTOR_H

#include "server/pool/WorkerPool.h"
#include "server/support/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Asks MLIR about single ops and aliases, and keeps the latest answers. Safe
/// on any thread.
class Inspector {
public:
  explicit Inspector(WorkerPool &workers) : workers(workers) {}

  /// `op` may be the declaration of an alias. The answer is empty if the text
  /// around it is broken, and at the deadline.
  Inspection inspect(const SnapshotPtr &snapshot, Id op, Deadline deadline,
                     const std::stop_token &stop);

private:
  WorkerPool &workers;
  BackgroundAnswers<Inspection> answers;
};

} // namespace lens

#endif
