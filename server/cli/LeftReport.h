// What a lowering has left, and `--finish`.

#ifndef LENS_SERVER_CLI_LEFTREPORT_H
#define LENS_SERVER_CLI_LEFTREPORT_H

#include "server/support/Json.h"
#include "server/trace/PipelineTrials.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Prints to `os`, or else sets the field `left` of `json`. After `--finish`,
/// there is no pass left to suggest.
void reportLeftOps(const TracedPipeline &traced, const SourceMap &sources,
                   bool isAfterFinish, raw_ostream &os, Json *json);

/// Adds the passes that it finds to `pipeline`, and returns whether they reach
/// the LLVM dialect. A wrong file or pipeline is left for the trace to report.
bool finishPipeline(WorkerPool &workers, const SnapshotPtr &file,
                    PipelineChoice &pipeline);

} // namespace lens

#endif
