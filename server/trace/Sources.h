// The sources of traces. Each is in a file of its own.

#ifndef LENS_SERVER_TRACE_SOURCES_H
#define LENS_SERVER_TRACE_SOURCES_H

#include "lib/Log/Dumps.h"
#include "lib/Pipeline/FilePipeline.h"
#include "server/trace/TraceSource.h"
#include "server/workspace/Snapshot.h"

namespace lens {

struct LiveRun;
class WorkerPool;

/// The last good run on a document, from which the next takes what it can.
using RerunCache = std::shared_ptr<const LiveRun>;

/// Runs a pipeline in a worker. `cache` must outlive `read`, which updates it.
std::shared_ptr<TraceSource> makeLiveSource(WorkerPool &workers,
                                            SnapshotPtr file,
                                            PipelineChoice pipeline,
                                            RerunCache *cache = nullptr);

/// Runs a pipeline in the user's own `*-opt`, and reads its dumps.
std::shared_ptr<TraceSource>
makeToolSource(WorkerPool &workers, SnapshotPtr file, PipelineChoice pipeline);

/// One of the two above: the tool, if the user has named one.
std::shared_ptr<TraceSource> makePipelineSource(WorkerPool &workers,
                                                SnapshotPtr file,
                                                PipelineChoice pipeline,
                                                RerunCache *cache = nullptr);

/// One of the traces that an input holds.
struct Compilation {
  /// After its functions.
  std::string name;
  /// Without the input.
  size_t steps = 0;
  std::shared_ptr<TraceSource> source;
};

/// Gives at least one. Fails if the log has no dump of MLIR, or passes a limit.
Expected<std::vector<Compilation>> readLog(const ReadBytes &log);

/// Gives a file that does not parse as it is written. That is enough for
/// graphs.
std::shared_ptr<TraceSource> makeTextSource(SnapshotPtr file);

} // namespace lens

#endif
