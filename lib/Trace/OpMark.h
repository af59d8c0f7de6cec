// Identifies an op across edits of the file and of the pipeline.

#ifndef LENS_TRACE_OPMARK_H
#define LENS_TRACE_OPMARK_H

#include "lib/Trace/SourceMap.h"

namespace lens {

/// The mark holds the op's source line, hashes of that line and of its
/// function, and the op's position among the ops of its name from that line.
std::string markOf(const SourceMap &sources, OpAt op);

/// The op of `step` that is most like the marked one. Nothing if its line of
/// the file is gone, or has left no op there.
std::optional<OpAt> findMarked(const SourceMap &sources, size_t step,
                               StringRef mark);

} // namespace lens

#endif
