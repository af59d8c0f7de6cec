// What a pipeline did, step by step.

#ifndef LENS_TRACE_TRACE_H
#define LENS_TRACE_TRACE_H

#include "lib/Diff/Diff.h"
#include "lib/Trace/Checkpoint.h"
#include "lib/Trace/Step.h"
#include "lib/Trace/StepIR.h"

namespace lens {

/// A step's input and result, which are compared when first asked.
class LazyDiff {
public:
  LazyDiff(std::shared_ptr<const StepIR> before,
           std::shared_ptr<const StepIR> after,
           std::shared_ptr<const Provenance> provenance)
      : before(std::move(before)), after(std::move(after)),
        provenance(std::move(provenance)) {}

  const Diff &diff() const;

private:
  std::shared_ptr<const StepIR> before;
  std::shared_ptr<const StepIR> after;
  std::shared_ptr<const Provenance> provenance;
  mutable std::once_flag compared;
  mutable std::optional<Diff> lazyDiff;
};

/// A stage as bytecode, from which a worker can go on.
struct Checkpoint {
  struct Bytecode {
    std::vector<std::string> chunks;
    /// How many of the trace's moves its locations have had.
    size_t moves = 0;
  };
  struct Member {
    std::shared_ptr<const Bytecode> bytecode;
    Id position = 0;
  };

  /// One of the two is set.
  std::shared_ptr<const Bytecode> whole;
  std::vector<Member> members;
};

struct StepMemo;

struct TracedStep {
  StepName name;
  StepOutcome outcome;
  /// Null until the step has ended, and if its worker did not live to tell.
  std::shared_ptr<const Provenance> provenance;
  /// The IR as a failed pass left it, if that can be printed.
  std::shared_ptr<const std::string> failedText;

  /// These are set once the step has succeeded. One that changed nothing shares
  /// the stage of the step before.
  std::shared_ptr<const StepIR> stage;
  std::shared_ptr<const LazyDiff> comparison;
  size_t ops = 0;
  OpCounts counts;

  /// How much of it was taken from an earlier trace, and not run.
  enum class Reuse : uint8_t { None, Functions, All };
  Reuse reuse = Reuse::None;
  /// For later traces, if a cache is kept and has room.
  std::shared_ptr<const Checkpoint> checkpoint;
  std::shared_ptr<const StepMemo> memo;

  /// Whether it has crashed or was stopped, or has failed without a result.
  bool hasLeftNoIR() const {
    return outcome.status != StepStatus::Pending && !outcome.succeeded() &&
           (!failedText || failedText->empty());
  }
  const KeyedListing *listing() const {
    return stage ? &stage->listing() : nullptr;
  }
  const Diff *diff() const {
    return comparison ? &comparison->diff() : nullptr;
  }
};

/// Only live steps are watched and timed, and can be run again.
enum class TraceKind : uint8_t {
  Live,
  /// The user's own `*-opt` ran it.
  Tool,
  /// It has only the input, as it is written, since that does not parse.
  Text,
  Log,
  /// It has the IR of a few steps at most. See `LogTracer`.
  LargeLog,
};

/// The rest of a sentence on why a step tells nothing of its patterns.
StringRef whyUnobserved(TraceKind kind);

/// Cheap to copy. Diagnostics have offsets into the traced snapshot.
struct Trace {
  TraceKind kind = TraceKind::Live;
  /// The parser's work, told as a step that is compared with itself.
  TracedStep input;
  std::vector<TracedStep> steps;
  /// How many steps have ended, well or not.
  size_t ended = 0;

  /// What a tool gave in the end. Its dumps may spell aliases out.
  std::shared_ptr<const std::string> printedResult;

  /// The edits of the file since the oldest checkpoint.
  std::vector<Move> moves;
  /// Those that parsing the file loads, and all that the first step finds.
  LoadedDialects inputDialects;
  LoadedDialects dialects;

  /// Counts from 1, with the input as 0.
  const TracedStep &at(size_t number) const {
    return number == 0 ? input : steps[number - 1];
  }
  TracedStep &at(size_t number) {
    return number == 0 ? input : steps[number - 1];
  }
  bool isOfLog() const { return kind >= TraceKind::Log; }
  /// The last step that ran, or else the input.
  const TracedStep &latest() const { return at(ended); }
};

} // namespace lens

#endif
