// Searches for the rest of a pipeline to the LLVM dialect.

#ifndef LENS_SERVER_TRACE_FINISHLOWERING_H
#define LENS_SERVER_TRACE_FINISHLOWERING_H

#include "server/trace/PipelineTrials.h"

namespace lens {

struct Finish {
  Insertion insertion;
  /// The stray ops that the pipeline ends with, once it has those passes.
  OpCensus left;
};

/// The result has been run on the whole input. What `onProgress` gets may have
/// been run only on a sample.
Finish finishLowering(const TracedPipeline &traced,
                      function_ref<void(const Finish &)> onProgress,
                      const std::stop_token &stop);

} // namespace lens

#endif
