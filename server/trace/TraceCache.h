#ifndef LENS_SERVER_TRACE_TRACECACHE_H
#define LENS_SERVER_TRACE_TRACECACHE_H

#include "lib/Trace/Trace.h"
#include "server/pool/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Traces successive versions of one document and its pipeline, and runs only
/// what the last trace cannot answer. Used by one thread at a time.
class TraceCache {
public:
  explicit TraceCache(WorkerPool &workers) : workers(workers) {}

  /// Gives what `runTrace` does.
  Error run(const SnapshotPtr &snapshot, const PipelineChoice &pipeline,
            Trace &trace, function_ref<void()> onProgress,
            const std::stop_token &stop);
  void clear() { last.reset(); }

  struct Entry {
    SnapshotPtr snapshot;
    PipelineChoice pipeline;
    Trace trace;
  };

private:
  WorkerPool &workers;
  std::optional<Entry> last;
};

} // namespace lens

#endif
