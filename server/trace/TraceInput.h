// Opens what `view` and `trace` are given, which may be IR or a dump log.

#ifndef LENS_SERVER_TRACE_TRACEINPUT_H
#define LENS_SERVER_TRACE_TRACEINPUT_H

#include "server/trace/TraceSource.h"
#include "server/workspace/Snapshot.h"

namespace lens {

struct TraceInput {
  /// For a stored trace, this has its name and no text.
  SnapshotPtr file;
  /// Null if the file is IR, which needs a pipeline.
  std::shared_ptr<TraceSource> stored;
};

/// `path` is a file, a folder of dumps, or `-`. With a pipeline, whether the
/// user's or its own, a file is IR.
Expected<TraceInput> openTraceInput(StringRef path, bool hasPipeline);

/// The trace that an editor's buffer holds; or null, if it holds IR.
std::shared_ptr<TraceSource> findStoredTrace(const Snapshot &buffer);

} // namespace lens

#endif
