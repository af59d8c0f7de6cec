#include "server/pool/ProgramRun.h"
#include "lib/Support/Strings.h"
#include "server/pool/CapturedOutput.h"

namespace lens {

static void keepStart(std::string &kept, StringRef more) {
  if (kept.size() <= maxKeptOutputBytes)
    kept += more;
}

Expected<ProgramRun> runProgram(WorkerPool &workers, ProgramJob job,
                                StringRef input, const std::stop_token &stop,
                                function_ref<void(StringRef)> onErrors) {
  job.seconds = workers.limits.seconds;
  ProgramRun run;
  Error error = workers.run(job, input, stop,
                            [&](ProgramJob::Reply reply, std::string text) {
                              using enum ProgramJob::Reply::Kind;
                              switch (reply.kind) {
                              case Output:
                                return keepStart(run.output, text);
                              case Errors:
                                if (onErrors)
                                  onErrors(text);
                                return keepStart(run.errors, text);
                              case End:
                                run.result = std::move(text);
                                run.status = reply.status;
                                run.termination = std::move(reply.termination);
                              }
                            });
  if (Error other =
          llvm::handleErrors(std::move(error), [&](const WorkerDeath &death) {
            run.termination = death.termination;
          }))
    return other;
  for (std::string *kept : {&run.output, &run.errors})
    *kept = abbreviate(*kept, maxKeptOutputBytes);
  return run;
}

} // namespace lens
