// Joins the separate runs on a file's chunks, as `mlir-opt` does.

#ifndef LENS_TRACE_CHUNKS_H
#define LENS_TRACE_CHUNKS_H

#include "lib/Pipeline/Pipeline.h"
#include "lib/Trace/Step.h"

namespace lens {

/// Under `--verify-diagnostics`, takes what `file` expects for a success.
void markAnnounced(const Pipeline &pipeline, const Text &file,
                   StepOutcome &outcome);

/// What `mlir-opt` writes in the end: `ir`, without the chunks that have
/// failed.
std::string outputOf(const Pipeline &pipeline, const Text &file, std::string ir,
                     ArrayRef<unsigned> failedChunks);

} // namespace lens

#endif
