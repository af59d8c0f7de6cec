// Runs the user's own `*-opt` on one text.

#ifndef LENS_SERVER_POOL_TOOLSESSION_H
#define LENS_SERVER_POOL_TOOLSESSION_H

#include "server/pool/ProgramRun.h"

namespace lens {

/// The pool must have a tool.
struct ToolSession {
  struct Result {
    /// With an error if it has not succeeded. Places are in the input.
    StepOutcome outcome;
    std::string ir;
  };

  const OptTool &tool() const { return *workers.toolchain.opt; }

  /// Every run of the tool on IR goes through here. With `onDumps`, it is asked
  /// for the IR before and after each pass, and that gets its standard error.
  Expected<ProgramRun> start(StringRef ir, const Pipeline &pipeline,
                             function_ref<void(StringRef)> onDumps = {}) const;
  /// Has it parse, verify and print `input`, after any passes of `pipeline`.
  Expected<Result> run(const Text &input, const Pipeline &pipeline = {}) const;
  /// The same, but fails with the tool's first error.
  Expected<std::string> print(const Text &input,
                              const Pipeline &pipeline = {}) const;
  /// For a run that has failed without a diagnostic.
  static std::string causeOfFailure(const ProgramRun &run, StringRef lastWords,
                                    const Pipeline &pipeline);

  WorkerPool &workers;
  std::stop_token stop;
};

/// A chunk as a text of its own, without a byte order mark.
struct ChunkText {
  ChunkText(const Text &file, Range chunk);

  /// Moves the places of diagnostics from this text to the file.
  void placeInFile(std::vector<Diagnostic> &diagnostics) const;

  Offset begin;
  Text text;
};

} // namespace lens

#endif
