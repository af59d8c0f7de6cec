// Names an op in a way that outlasts edits of the file and of the pipeline.

#ifndef LENS_TRACE_OPMARK_H
#define LENS_TRACE_OPMARK_H

#include "lib/Trace/SourceMap.h"

namespace lens {

/// Tells its line in the file, a hash of that line and its function, and which
/// of the ops of its name that stem from there it is.
std::string markOf(const SourceMap &sources, OpAt op);

/// The op of `step` that is most like the marked one. Nothing if its line of
/// the file is gone, or has left no op there.
std::optional<OpAt> findMarked(const SourceMap &sources, size_t step,
                               StringRef mark);

} // namespace lens

#endif
