#ifndef LENS_SERVER_POOL_TERMINATION_H
#define LENS_SERVER_POOL_TERMINATION_H

#include "lib/Trace/Step.h"

namespace lens {

/// How a worker, or a program that it runs, has come to an early end.
struct Termination {
  enum class Cause : uint8_t {
    Crash,
    Limit,
    /// It was confined, and tried to act outside.
    Refusal,
    /// Somebody else killed it, so the job is probably not at fault.
    Kill,
  };

  static Termination outOfTime(unsigned seconds) {
    return {
        Cause::Limit,
        formatv("ran past the time limit of {0} s (see --time-limit)", seconds),
        ExceededLimit::Time};
  }
  static Termination outOfMemory(unsigned megabytes) {
    return {Cause::Limit,
            formatv("ran past the memory limit of {0} MB (see --memory-limit)",
                    megabytes),
            ExceededLimit::Memory};
  }
  static Termination printedTooMuch(uint64_t megabytes) {
    return {Cause::Limit, formatv("printed more than {0} MB", megabytes),
            ExceededLimit::Output};
  }
  /// `action` is as in "write a.txt".
  static Termination refused(StringRef action) {
    return {Cause::Refusal,
            formatv("tried to {0}. A pipeline from a file may not write files, "
                    "start programs or open sockets. To run it on purpose, "
                    "give it with -p, or click Run unconfined in the viewer",
                    action)};
  }

  /// For the step that was running. `subject` begins the sentence.
  StepOutcome outcomeFor(StringRef subject, std::string output) const {
    bool isRefusal = cause == Cause::Refusal;
    return {.status = isRefusal ? StepStatus::Failed : StepStatus::Crashed,
            .diagnostics = {makeErrorDiagnostic((subject + " " + text).str())},
            .output = std::move(output),
            .wasRefused = isRefusal,
            .limit = limit};
  }

  Cause cause = Cause::Crash;
  /// The rest of a sentence, as in "crashed (Segmentation fault)".
  std::string text;
  ExceededLimit limit = ExceededLimit::None;
};

/// What one pass may print.
constexpr uint64_t maxOutputMegabytes = 512;

} // namespace lens

#endif
