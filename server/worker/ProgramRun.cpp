#include "server/worker/ProgramRun.h"

namespace lens {

Expected<ProgramRun> runProgram(WorkerPool &workers, StringRef program,
                                std::vector<std::string> arguments,
                                StringRef input, const std::stop_token &stop) {
  constexpr unsigned maxMegabytes = maxTextSize >> 20;
  ProgramRun run;
  Error error =
      workers.run(ProgramJob{program.str(), std::move(arguments),
                             std::min(workers.limits.megabytes, maxMegabytes)},
                  input, stop,
                  [&](const ProgramJob::Reply &reply, const std::string &text) {
                    (reply.isErrorStream ? run.errors : run.output) += text;
                    run.status = reply.status;
                    run.fate = reply.fate;
                  });
  if (Error other =
          llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
            run.fate = death.fate;
          }))
    return other;
  return run;
}

} // namespace lens
