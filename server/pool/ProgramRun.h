#ifndef LENS_SERVER_POOL_PROGRAMRUN_H
#define LENS_SERVER_POOL_PROGRAMRUN_H

#include "server/pool/WorkerPool.h"

namespace lens {

/// What came of running another program.
struct ProgramRun {
  /// The start of each stream.
  std::string output;
  std::string errors;
  /// What it wrote to the file that `-o` named.
  std::string result;
  int status = -1;
  /// Set if it did not end by itself.
  std::optional<Termination> termination;

  bool succeeded() const { return status == 0; }
  /// A script may end well after its tool has failed.
  bool hasResult() const { return !result.empty(); }
};

/// It runs without a shell, under a worker's limits. `onErrors` gets all of its
/// standard error, piece by piece. Fails only if it cannot start, or is
/// cancelled.
Expected<ProgramRun> runProgram(WorkerPool &workers, ProgramJob job,
                                StringRef input, const std::stop_token &stop,
                                function_ref<void(StringRef)> onErrors = {});

} // namespace lens

#endif
