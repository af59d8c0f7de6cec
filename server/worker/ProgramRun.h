#ifndef LENS_SERVER_WORKER_PROGRAMRUN_H
#define LENS_SERVER_WORKER_PROGRAMRUN_H

#include "server/worker/WorkerPool.h"

namespace lens {

/// What came of running another program.
struct ProgramRun {
  std::string output;
  std::string errors;
  int status = -1;
  /// The rest of a sentence, if it did not end by itself.
  std::string fate;

  bool succeeded() const { return status == 0; }
  bool hasCrashed() const { return fate.starts_with("crashed"); }
};

/// It runs without a shell, under a worker's limits. The time counts from what
/// it last printed. Fails only if it cannot start, or is cancelled.
Expected<ProgramRun> runProgram(WorkerPool &workers, StringRef program,
                                std::vector<std::string> arguments,
                                StringRef input, const std::stop_token &stop);

} // namespace lens

#endif
