#ifndef LENS_SERVER_TRACE_READTHROUGH_H
#define LENS_SERVER_TRACE_READTHROUGH_H

#include "server/support/LinkedStopSource.h"
#include "server/trace/TraceSource.h"

namespace lens {

/// Reads a trace as far as the last step of a pass. This is for an editor,
/// which shows the errors of the file and its RUN lines in other ways.
inline void readThrough(TraceSource &source, StringRef pass,
                        const std::stop_token &stop) {
  const Trace &trace = source.trace();
  LinkedStopSource reading(stop);
  auto stopAfterLast = [&] {
    if (llvm::none_of(
            llvm::drop_begin(trace.steps, trace.next()),
            [&](const TracedStep &step) { return step.name.pass == pass; }))
      reading.request_stop();
  };
  llvm::consumeError(source.read({}, stopAfterLast, reading.get_token()));
}

} // namespace lens

#endif
