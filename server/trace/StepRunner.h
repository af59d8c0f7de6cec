#ifndef LENS_SERVER_TRACE_STEPRUNNER_H
#define LENS_SERVER_TRACE_STEPRUNNER_H

#include "lib/Trace/Trace.h"
#include "server/pool/Codec.h"
#include "server/pool/WorkerPool.h"
#include "server/workspace/Snapshot.h"

namespace lens {

/// Has a worker run some steps of one pipeline on one version of a file.
struct StepRunner {
  using OnReply = function_ref<void(TraceJob::Reply, StepProduct)>;

  /// Starts from `text`, which is the file's or a part of it.
  Error runFromText(TraceJob job, StringRef text, OnReply onReply) const;
  /// Starts from the checkpoint of `trace` that is just before the job's first
  /// step.
  Error runFromCheckpoint(TraceJob job, const Trace &trace,
                          OnReply onReply) const;
  /// Gets to the job's first step in the quickest way that works, and tells
  /// nothing of the way there.
  Error resume(TraceJob job, const Trace &trace, OnReply onReply) const;

  WorkerPool &workers;
  const Snapshot &snapshot;
  const PipelineChoice &pipeline;
  std::stop_token stop;
};

} // namespace lens

#endif
