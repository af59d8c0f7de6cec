// Opens what `view` and `trace` are given, which may be IR or a dump log.

#ifndef LENS_SERVER_TRACE_LOGFILES_H
#define LENS_SERVER_TRACE_LOGFILES_H

#include "server/trace/LogTracer.h"
#include "server/workspace/Snapshot.h"

namespace lens {

struct TraceSubject {
  /// For a log, this has its name and no text.
  SnapshotPtr file;
  std::shared_ptr<const LogTracer> log;
};

/// `path` is a file, a folder of dumps, or `-`. With a pipeline, whether the
/// user's or its own, a file is IR.
Expected<TraceSubject> openSubject(StringRef path, bool hasPipeline);

} // namespace lens

#endif
