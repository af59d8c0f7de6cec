// Tells in a hover why the file's own pipeline copies or allocates for an op.

#ifndef LENS_SERVER_LSP_COPYHOVERS_H
#define LENS_SERVER_LSP_COPYHOVERS_H

#include "server/pool/WorkerPool.h"
#include "server/support/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Runs the first RUN line that bufferizes, once for each version of a file.
/// Safe on any thread.
class CopyHovers {
public:
  explicit CopyHovers(WorkerPool &workers) : workers(workers) {}

  /// Markdown. Empty if there is nothing to say, or nothing by the deadline.
  std::string describe(const SnapshotPtr &snapshot, Id op, Deadline deadline,
                       const std::stop_token &stop);

private:
  WorkerPool &workers;
  /// By the op in the file's listing.
  BackgroundAnswers<std::map<Id, std::string>> answers{4};
};

} // namespace lens

#endif
