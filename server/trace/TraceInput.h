// Opens what `view` and `trace` are given, which may be IR or a dump log.

#ifndef LENS_SERVER_TRACE_TRACEINPUT_H
#define LENS_SERVER_TRACE_TRACEINPUT_H

#include "server/trace/Sources.h"

namespace lens {

struct TraceInput {
  /// For a stored trace, this has its name and no text.
  SnapshotPtr file;
  /// Empty if the file is IR, which needs a pipeline.
  std::vector<Compilation> stored;
};

/// `path` is a file, a folder of dumps, or `-`. With a pipeline, whether the
/// user's or its own, a file is IR.
Expected<TraceInput> openTraceInput(StringRef path, bool hasPipeline);
/// The same without a pipeline, for the bytes of a `TemporaryFile`.
Expected<TraceInput> readTraceInput(const std::string &name,
                                    Expected<ReadBytes> copy);

/// If not, the log is one dump with its banner, which is IR like any other
/// file.
inline bool hasSeveralSteps(ArrayRef<Compilation> log) {
  return log.size() > 1 || (!log.empty() && log.front().steps > 1);
}

/// `number` counts from 1.
Expected<Compilation> chooseCompilation(ArrayRef<Compilation> all,
                                        size_t number);

/// The traces that an editor's buffer holds; or none, if it holds IR.
std::vector<Compilation> findStoredTraces(const Snapshot &buffer);

} // namespace lens

#endif
