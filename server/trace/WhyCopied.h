// Finds the allocations and copies that bufferization has made for an op, and
// their reasons.

#ifndef LENS_SERVER_TRACE_WHYCOPIED_H
#define LENS_SERVER_TRACE_WHYCOPIED_H

#include "lib/Trace/CopyExplanation.h"
#include "server/trace/TraceSource.h"

namespace lens {

/// Replays each step of one trace at most once. Safe on any thread.
class BufferCauseCache {
public:
  /// The result lasts as long as the cache.
  Expected<ArrayRef<BufferCause>> get(const TraceSource &source,
                                      const Trace &trace, size_t step,
                                      const std::stop_token &stop);

private:
  std::mutex mutex;
  std::map<size_t, std::vector<BufferCause>> byStep;
};

using GetCauses = function_ref<Expected<ArrayRef<BufferCause>>(size_t step)>;

/// Whether the step is `one-shot-bufferize`, and has changed something.
bool hasBufferized(const TracedStep &step);

/// For an allocation or a copy and for their descendants, this is their own
/// reason. For an earlier op, it is the reason of each that was made for it, or
/// because of what it writes. Asks for a step's causes only if they may matter.
Expected<std::vector<CopyExplanation>> explainCopies(const SourceMap &sources,
                                                     const Listing &file,
                                                     OpAt op,
                                                     GetCauses getCauses);

} // namespace lens

#endif
