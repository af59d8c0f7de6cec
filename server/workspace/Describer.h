// The types and bounds of a document's values. Offsets are into the document.

#ifndef LENS_SERVER_WORKSPACE_DESCRIBER_H
#define LENS_SERVER_WORKSPACE_DESCRIBER_H

#include "server/worker/WorkerPool.h"
#include "server/workspace/BackgroundAnswers.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Answers for one value at a time. Safe on any thread.
class Describer {
public:
  explicit Describer(WorkerPool &workers) : workers(workers) {}

  /// The values that the name at `definition` stands for. At the deadline they
  /// may lack their bounds, or be missing.
  std::vector<ValueFacts> describe(const SnapshotPtr &snapshot,
                                   Offset definition, Deadline deadline,
                                   const std::stop_token &stop);

private:
  WorkerPool &workers;
  BackgroundAnswers<std::vector<ValueFacts>> answers;
};

struct AllFacts {
  std::vector<ValueFacts> values;
  /// For functions on which an analysis crashed. Invalid ones are passed over.
  std::vector<Diagnostic> problems;
};

/// `onProgress` hears how many units are done.
AllFacts describeAll(WorkerPool &workers, const Snapshot &snapshot,
                     function_ref<void(size_t)> onProgress);

} // namespace lens

#endif
