// Runs the `*-opt` commands of a test, on only the chunks that have changed.

#ifndef LENS_SERVER_LIT_OPTRUNNER_H
#define LENS_SERVER_LIT_OPTRUNNER_H

#include "lib/Pipeline/Pipeline.h"
#include "server/lit/UsedResults.h"
#include "server/pool/ProgramRun.h"

namespace lens {

struct OptInvocation {
  /// Without any file to read or write.
  std::vector<std::string> arguments;
  /// What those say.
  Pipeline pipeline;
  /// Whether its standard error goes on to another command, alone or merged
  /// with its output.
  bool keepsErrors = false;
  bool mergesErrors = false;
  /// Whether it has `-o`, which parts its IR from what passes print.
  bool writesFile = false;
};

struct OptResult {
  std::string output;
  /// All of it only with `keepsErrors`. Else it lacks the diagnostics.
  std::string errors;
  /// With places in the input.
  std::vector<Diagnostic> diagnostics;
  bool hasFailed = false;
  std::optional<Termination> termination;
  /// With `writesFile`.
  std::string file;
};

/// For one thread at a time.
class OptRunner {
public:
  explicit OptRunner(WorkerPool &workers) : workers(workers) {}

  /// The tool reads its standard input, and so calls that `<stdin>`.
  Expected<OptResult> run(const OptInvocation &invocation, const Text &input,
                          const std::stop_token &stop);

  /// By the arguments and the text.
  UsedResults<std::string, OptResult> results;
  /// How many chunks have been run in all. Those that cannot be told apart
  /// count as one.
  size_t chunksRun = 0;

private:
  Expected<OptResult> start(const OptInvocation &invocation, const Text &input,
                            const std::stop_token &stop);
  /// A chunk's key is `prefix` and its text.
  Expected<std::optional<OptResult>>
  runByChunks(const OptInvocation &invocation, const std::string &prefix,
              const Text &input, const std::stop_token &stop);

  WorkerPool &workers;
};

} // namespace lens

#endif
