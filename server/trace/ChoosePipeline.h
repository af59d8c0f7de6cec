// Which pipeline runs on a file, and what to tell the user about the choice.

#ifndef LENS_SERVER_TRACE_CHOOSEPIPELINE_H
#define LENS_SERVER_TRACE_CHOOSEPIPELINE_H

#include "server/pool/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// What the user gave, or else what the file names. A caller that has found
/// the file's `runLines` passes them.
PipelineChoice choosePipeline(WorkerPool &workers, const Snapshot &snapshot,
                              StringRef given, const std::stop_token &stop,
                              std::optional<ArrayRef<RunLine>> runLines = {});

/// Fails with a `PipelineError` if the pipeline is wrong. Runs no pass.
Error validatePipeline(WorkerPool &workers, const PipelineChoice &pipeline,
                       const std::stop_token &stop);

/// Adds what its flags leave out, and what the toolchain lacks for it.
PipelineChoice withNotes(PipelineChoice choice, const Snapshot &snapshot,
                         const Toolchain &toolchain);

/// LLVM's own tests use passes and a dialect that only its `mlir-opt` has.
bool lacksTestDialect(const Toolchain &toolchain, const Snapshot &snapshot);
std::string adviceOnTestCode(const Twine &missing);
std::string adviceOnOtherTool(StringRef tool);

/// What to do about a file that did not parse, if its dialects may be the
/// cause; or else empty.
StringRef adviceOnInput(const Snapshot &snapshot, const Toolchain &toolchain);

} // namespace lens

#endif
