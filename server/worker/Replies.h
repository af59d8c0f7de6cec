// How a worker speaks to the front process.

#ifndef LENS_SERVER_WORKER_REPLIES_H
#define LENS_SERVER_WORKER_REPLIES_H

#include "lib/Pipeline/Pipeline.h"
#include "server/pool/CapturedOutput.h"
#include "server/pool/Channel.h"
#include "server/pool/Codec.h"
#include "server/pool/Termination.h"
#include <unistd.h>

namespace lens {

/// `value` must have the very type that the job names as its `Reply`.
template <typename Reply>
void reply(const Reply &value, StringRef payload = "") {
  sendMessage(workerSocket, Message::Kind::Reply, encode(value), payload);
}

/// Has the front process end this worker, and all that it has started.
[[noreturn]] inline void awaitEnd(const Termination &termination) {
  sendMessage(workerSocket, Message::Kind::Termination, encode(termination));
  while (true)
    pause();
}

/// All that was printed since the last call.
inline std::string takeOutput() {
  llvm::outs().flush();
  std::fflush(nullptr);
  return takeCapturedOutput(STDOUT_FILENO);
}

/// LLVM's option parser tells of a bad value only on stderr.
inline Error withPrintedCause(Error error) {
  std::string output = takeOutput();
  StringRef cause = StringRef(output).split(" option: ").second.trim();
  return llvm::handleErrors(std::move(error),
                            [&](std::unique_ptr<PipelineError> rejection) {
                              if (!cause.empty())
                                rejection->cause += ": " + cause.str();
                              return Error(std::move(rejection));
                            });
}

} // namespace lens

#endif
